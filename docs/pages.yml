# Publishes the folder html/ of a repository that holds only a built site. Save it as .github/workflows/pages.yml.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - name: Refuse anything but a built site
        run: |
          private=$(find . -type l -o -name private_seed.txt -o -name lecture.toml -o -name nbgrader_config.py \
            -o -name gradebook.db -o -name roster.json -o -name submitted -o -name solutions)
          if [ -n "$private" ]; then
            echo "Nothing was published. These are links, or belong to a private course folder: $private"
            exit 1
          fi
          if [ ! -f html/book/pages/index.html ]; then
            echo "Nothing was published. Copy the folder _build/html to the top of this repository."
            exit 1
          fi
      - uses: actions/upload-pages-artifact@v3
        with:
          path: html
      - id: deploy
        uses: actions/deploy-pages@v4
