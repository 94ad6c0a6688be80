// Starts reveal.js once the maths is typeset, since the rows of a derivation are steps.
window.MathJax = {
  chtml: { matchFontHeight: false, scale: 1 },
  options: { enableMenu: false },
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      for (const block of document.querySelectorAll('.by-rows')) {
        // Sphinx puts a table of its own round the rows, unless they are a bare amsmath environment.
        const table = block.querySelectorAll('mjx-itable')[block.classList.contains('amsmath') ? 0 : 1];
        [...table?.children ?? []].slice(1).forEach(row => row.classList.add('fragment'));
      }
      await Reveal.initialize({
        width: 1280, height: 720, margin: 0, maxScale: 8, center: false, transition: 'none', controls: false, progress: false,
        hash: true, hashOneBasedIndex: true, scrollActivationWidth: null, defaultTiming: 60, plugins: [RevealNotes],
      });
      Reveal.on('slidechanged', () => document.activeElement.blur());
    },
  },
};

// A figure keeps the arrow keys while it has the focus. The keys that a presenter's remote sends still turn the page.
document.addEventListener('keydown', event => {
  const turn = { PageDown: 'next', PageUp: 'prev', ' ': event.shiftKey ? 'prev' : 'next' }[event.key];
  if (!turn || !event.target.matches('.book-figure :is(input, .drag-handle)')) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  Reveal[turn]();
}, { capture: true });
