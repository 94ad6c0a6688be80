// What is wrong with the slide on show, with all its steps revealed.
window.slideFaults = () => {
  const slide = Reveal.getCurrentSlide(), sheet = slide.querySelector('.sheet'), faults = [];
  for (const node of sheet.querySelectorAll('.content :is(p, li, img, pre, table, mjx-math, .admonition, .question, .eqno, .draggable > div)')) {
    const box = node.getBoundingClientRect();
    if (!box.width) continue;
    for (const holder of [node.closest('.content'), node.parentElement.closest('.column, .book-figure, .admonition, .question')]) {
      const frame = holder?.getBoundingClientRect() ?? box;
      const [across, down] = [Math.max(box.right - frame.right, frame.left - box.left), Math.max(box.bottom - frame.bottom, frame.top - box.top)];
      if (across > 2) faults.push(`too wide by ${Math.round(across)}px`);
      if (down > 6) faults.push(`too tall by ${Math.round(down)}px`);
    }
    if (node.tagName == 'PRE' && node.scrollWidth > node.clientWidth + 2) faults.push('code too wide');
    if (node.tagName == 'IMG' && !node.naturalWidth) faults.push('missing picture');
  }
  if (sheet.scrollHeight > sheet.clientHeight + 1 || sheet.scrollWidth > sheet.clientWidth + 1) faults.push('runs off the screen');
  for (const figure of sheet.querySelectorAll('.book-figure'))
    if (figure.clientHeight < 280) faults.push(`a figure has only ${figure.clientHeight}px of height`);

  const copy = slide.cloneNode(true);
  copy.querySelectorAll('mjx-merror, mjx-mtext[style*="red"], mjx-assistive-mml [mathcolor="red"]')
    .forEach(node => faults.push(`broken maths: ${node.dataset.mjxError ?? node.textContent}`));
  copy.querySelectorAll('pre, code, mjx-container, style').forEach(node => node.remove());
  const raw = copy.textContent.match(/.{0,20}(\\[a-zA-Z([]|\$|:::|```).{0,20}/g) ?? [];
  return [...new Set(faults), ...raw.map(text => `raw markup: ${text}`)];
};
