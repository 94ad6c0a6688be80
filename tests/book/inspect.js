// What the browser tests look for in a page.

window.unfold = () => {
  document.querySelectorAll('article details').forEach(box => box.open = true);
  document.querySelectorAll('.admonition.toggle-hidden .toggle-button').forEach(button => button.click());
};

window.rawTex = () => {
  const article = document.querySelector('article').cloneNode(true);
  const broken = [...article.querySelectorAll('mjx-merror, mjx-mtext[style*="red"]')].map(node => node.outerHTML);
  article.querySelectorAll('pre, code, mjx-container, script').forEach(node => node.remove());
  return [...broken, ...article.textContent.match(/.{0,20}(\\[a-zA-Z([]|\$|\{(eq|glue)).{0,20}/g) ?? []];
};

window.cutOff = () => {
  const scrolls = node => node.tagName == 'ARTICLE' ? null
    : /auto|scroll/.test(getComputedStyle(node).overflowX) ? node : scrolls(node.parentElement);
  const edge = node => (node.closest('.admonition') ?? document.documentElement).getBoundingClientRect().right + 1;
  const lost = [...document.querySelectorAll('article :is(p, img, pre, table, mjx-math, input, dt, h1, h2, code)')].filter(node => {
    const box = node.getBoundingClientRect(), frame = scrolls(node.parentElement)?.getBoundingClientRect();
    return box.width && (frame ? box.left < frame.left - 1 || frame.right > edge(node) : box.left < 0 || box.right > edge(node));
  });
  return [...lost.map(node => node.outerHTML.slice(0, 150)), ...document.documentElement.scrollWidth > 375 ? ['the page'] : []];
};

window.seriousFindings = async () => (await axe.run({resultTypes: ['violations']})).violations
  .filter(found => ['serious', 'critical'].includes(found.impact))
  .map(found => `${found.id}: ${found.nodes.length} × ${found.nodes[0].html.slice(0, 80)} ${found.nodes[0].any[0]?.message}`);

window.equations = () => [...document.querySelectorAll('div.math')].map(box => {
  const frame = box.querySelector('mjx-container').getBoundingClientRect();
  const number = box.querySelector('.eqno')?.getBoundingClientRect();
  return {
    name: box.id || box.textContent.slice(0, 40),
    cutOff: box.querySelector('mjx-math').getBoundingClientRect().right > frame.right + 1,
    cue: getComputedStyle(box, '::after').content.includes('Scroll'),
    numberBeside: Boolean(number && number.top < frame.bottom - 1),
  };
});

window.tables = () => [...document.querySelectorAll('.pst-scrollable-table-container, .cell_output pre')].map(frame => ({
  name: frame.textContent.slice(0, 40),
  cutOff: frame.scrollWidth > frame.clientWidth + 1,
  cue: getComputedStyle(frame, '::before').content.includes('Scroll'),
}));
