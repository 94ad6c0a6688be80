// Runs once for each figure, with `this` as its style element. It looks frames up, and solves nothing.
(async box => {
  if (box.started) return;
  box.started = true;
  const { limits, size, units, columns, stops, loop, start, settings, shapes } = JSON.parse(box.dataset.layout);
  const [axes, handle, reading, slider] = ['.drag-axes', '.drag-handle', '.drag-reading', 'input'].map(name => box.querySelector(name));
  const bytes = Uint8Array.from(atob(box.dataset.frames), letter => letter.charCodeAt(0));
  const { changes, readings } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json();
  const coordinates = changes.map(row => { let sum = 0; return row.map(change => (sum += change) / units); });

  // Point 0 of a frame is the handle, and the shapes' points follow. This gives one in the picture's coordinates.
  function pointOf(frame, index) {
    const [x, y] = limits.map(([low, high], axis) => (coordinates[2 * index + axis][frame] - low) / (high - low));
    return [x * size[0], (1 - y) * size[1]];
  }

  const line = points => 'M' + points.join('L');
  const discs = (points, r) => points.map(([x, y]) => `M${x},${y}m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`).join('');
  const KINDS = {
    line: points => ({ stroke: line(points) }),
    trail: points => ({ stroke: line(points), solid: discs(points, 2.4) }),
    dot: points => ({ solid: discs(points, 4.5) }),
    ellipse: ([centre, a, b]) => {
      const at = angle => centre.map((c, k) => c + (a[k] - c) * Math.cos(angle) + (b[k] - c) * Math.sin(angle));
      return { stroke: line(Array.from({ length: 97 }, (_, step) => at(step * Math.PI / 48))) };
    },
    arrow: ([tail, tip]) => {
      const length = Math.hypot(tip[0] - tail[0], tip[1] - tail[1]), head = Math.min(9, length);
      const [dx, dy] = tip.map((end, k) => (end - tail[k]) / (length || 1));
      const at = (along, across) => [tip[0] + along * dx - across * dy, tip[1] + along * dy + across * dx];
      return { stroke: line([tail, at(-head, 0)]), solid: line([tip, at(-head, head / 2), at(-head, -head / 2)]), tag: at(8, 9) };
    },
  };

  let stop = start;
  function moveTo(next) {
    stop = next;
    const setting = Number(slider?.value ?? 0), frame = setting * stops + stop;
    let index = 1;
    shapes.forEach(({ kind, count }, k) => {
      const { stroke = '', solid = '', tag = [0, 0] } = KINDS[kind](Array.from({ length: count }, () => pointOf(frame, index++)));
      const [stroked, filled, text] = axes.querySelector('svg').children[k].children;
      stroked.setAttribute('d', stroke);
      filled.setAttribute('d', solid);
      text.setAttribute('transform', `translate(${tag})`);
    });
    const [x, y] = pointOf(frame, 0);
    Object.assign(handle.style, { left: `${100 * x / size[0]}%`, top: `${100 * y / size[1]}%` });
    reading.textContent = readings[frame];
    const place = [0, 1].map(axis => coordinates[axis][frame].toFixed(2)).join(', ');
    handle.setAttribute('aria-valuenow', stop);
    handle.setAttribute('aria-valuetext', `At ${place}. ${readings[frame]}`);
    if (slider) {
      box.querySelector('output').textContent = settings[setting];
      slider.setAttribute('aria-valuetext', `${settings[setting]}. ${readings[frame]}`);
    }
  }

  function follow(event) {
    const area = axes.getBoundingClientRect(); // as it is on the screen, even inside a scaled slide
    const x = (event.clientX - area.left) / area.width * size[0], y = (event.clientY - area.top) / area.height * size[1];
    const distances = Array.from({ length: stops }, (_, k) => pointOf(k, 0)).map(point => Math.hypot(point[0] - x, point[1] - y));
    moveTo(distances.indexOf(Math.min(...distances)));
  }
  axes.onpointerdown = event => {
    if (event.button || (event.pointerType === 'touch' && event.target !== handle)) return;
    axes.setPointerCapture(event.pointerId);
    follow(event);
  };
  axes.onpointermove = event => { if (axes.hasPointerCapture(event.pointerId)) follow(event); };
  axes.onmousedown = event => { event.preventDefault(); handle.focus({ preventScroll: true }); };
  axes.onclick = event => { if (event.detail) follow(event); }; // a tap, for those who cannot drag

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
  const within = (index, count) => loop ? (index + count) % count : Math.max(0, Math.min(count - 1, index));
  box.onkeydown = event => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    // Slides, notebooks and the book itself would turn the page on these keys.
    if (event.key in ARROWS || ['Home', 'End', ' ', 'Enter'].includes(event.key)) event.stopPropagation();
    if (event.target !== handle || !(event.key in ARROWS)) return;
    event.preventDefault();
    const [right, up] = ARROWS[event.key].map(step => event.shiftKey ? 5 * step : step);
    if (columns === stops) moveTo(within(stop + right + up, stops));
    else moveTo(within(Math.floor(stop / columns) + up, stops / columns) * columns + within(stop % columns + right, columns));
  };
  if (slider) slider.oninput = () => moveTo(stop);
  box.querySelector('button').onclick = () => {
    if (slider) slider.value = slider.defaultValue;
    moveTo(start);
  };
  moveTo(start);
})(this.parentElement);
