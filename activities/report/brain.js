// @ts-check
// Draws the report's neurons in space. The data mirror results.Brain, and text from them reaches
// the page only as text.
"use strict";

/**
 * @typedef {[number, number, number]} Point
 * @typedef {{peak: number, levels: string}} Field The levels are bytes in base64.
 * @typedef {object} Brain
 * @property {Point[]} positions
 * @property {{name: string, position: Point}[]} [sites]
 * @property {string} [rate_unit]
 * @property {Field} [rates]
 * @property {Field[]} [frames]
 * @property {number} [frame_length]
 * @property {string} [time_unit]
 * @property {{from: Point, to: Point, value: number}[]} [links]
 * @property {boolean} [learnt]
 * @property {{share: number, rates: Field}[]} [states]
 * @property {number[]} [sequence]
 * @property {number[]} [lost]
 * @property {Field} [input_lost]
 *
 * @typedef {object} View One condition. The peaks are shared by those of a variant.
 * @property {string} label
 * @property {string} note
 * @property {Brain} brain
 * @property {{rates: number, frames: number, states: number, links: number}} peaks
 * @property {[string, string][]} directions The names of each axis's two ends.
 * @property {{rates: string, frames: string, links: string, states: string, lesion: string}} titles
 *
 * @typedef {{zero: string, ramp: string[], positive: string, negative: string, site: string, ink: string}} Palette
 * @typedef {object} Layer What to draw of a view.
 * @property {string} status
 * @property {number} steps How many positions the slider has.
 * @property {Field} [field]
 * @property {number} [peak] The top of the colour scale, in the unit of the field.
 * @property {string} [top] The same in words.
 */

(() => {
  /** @param {string} name */
  const part = (name) => /** @type {HTMLElement} */ (document.getElementById("brain-" + name));
  /** @type {{views: View[], palette: Palette}} */
  const { views, palette } = JSON.parse(part("data").textContent ?? "");
  const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const condition = /** @type {HTMLSelectElement} */ (part("condition"));
  const layerName = /** @type {HTMLSelectElement} */ (part("layer"));
  const slider = /** @type {HTMLInputElement} */ (part("step"));
  const showInputs = /** @type {HTMLInputElement} */ (part("inputs"));
  const start = { yaw: 2.1, pitch: 0.4 };
  let { yaw, pitch } = start;
  let timer = 0;

  /** @param {number} value */
  const short = (value) => String(Number(value.toPrecision(3)));

  /** @param {View} view @param {string} name @param {number} step @returns {Layer} */
  function layerOf({ brain, peaks, titles }, name, step) {
    const { frames = [], states = [], sequence = [], frame_length: length = 1 } = brain;
    /** @param {Field | undefined} field @param {number} peak */
    const scaled = (field, peak) => ({ field, peak, top: `${short(peak)} ${brain.rate_unit ?? ""}` });
    if (name === "rates" && brain.rates) {
      return { status: titles.rates, steps: 0, ...scaled(brain.rates, peaks.rates) };
    }
    if (name === "frames" && frames.length) {
      const i = Math.min(step, frames.length - 1);
      const state = sequence.length ? `, nearest to state ${sequence[i] + 1}` : "";
      const status = `${titles.frames} from ${short(i * length)} to ${short((i + 1) * length)} ${brain.time_unit}${state}.`;
      return { status, steps: frames.length, ...scaled(frames[i], peaks.frames) };
    }
    if (name === "states" && states.length) {
      const i = Math.min(step, states.length - 1);
      const status = `State ${i + 1} of ${states.length}, ${Math.round(100 * states[i].share)}% of the time. ${titles.states}`;
      return { status, steps: states.length, ...scaled(states[i].rates, peaks.states) };
    }
    if (name === "links" && brain.links) return { status: titles.links, steps: 0 };
    if (name === "lesion" && (brain.lost || brain.input_lost)) {
      return { status: titles.lesion, steps: 0, field: brain.input_lost, peak: 1, top: "100%" };
    }
    const absent = name === "lesion" ? "No neuron shown is lost or has lost input" : "This layer has nothing to show";
    return { status: absent + " in this condition.", steps: 0 };
  }

  /** Returns what lies rightwards, upwards and towards the reader. @param {number[]} point @returns {Point} */
  function turn([x, y, z]) {
    const away = x * Math.sin(yaw) + y * Math.cos(yaw);
    return [
      x * Math.cos(yaw) - y * Math.sin(yaw),
      z * Math.cos(pitch) + away * Math.sin(pitch),
      z * Math.sin(pitch) - away * Math.cos(pitch),
    ];
  }

  /** Fits the positions to the canvas at any angle. @param {Point[]} positions @param {number} width @param {number} height */
  function camera(positions, width, height) {
    const centre = [0, 1, 2].map((axis) => {
      const along = positions.map((p) => p[axis]);
      return (Math.min(...along) + Math.max(...along)) / 2;
    });
    /** @param {Point} point */
    const centred = (point) => point.map((value, axis) => value - centre[axis]);
    const reach = Math.max(...positions.map((p) => Math.hypot(...centred(p)))) || 1;
    const radius = Math.min(width, height) / 2 - 14;
    /** @param {Point} point @returns {Point} */
    return (point) => {
      const [x, y, near] = turn(centred(point));
      return [width / 2 + (x * radius) / reach, height / 2 - (y * radius) / reach, near / reach];
    };
  }

  /** @param {string} colour @param {number} width @param {number[]} from @param {number[]} to */
  function line(colour, width, from, to) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.beginPath();
    pen.moveTo(from[0], from[1]);
    pen.lineTo(to[0], to[1]);
    pen.stroke();
  }

  /** @param {string} text @param {string} colour @param {number} x @param {number} y */
  function label(text, colour, x, y) {
    pen.strokeStyle = "#fff";
    pen.lineWidth = 3;
    pen.strokeText(text, x, y);
    pen.fillStyle = colour;
    pen.fillText(text, x, y);
  }

  /** @param {Brain} brain @param {Layer} layer @param {(point: Point) => Point} place @param {number} size */
  function drawNeurons(brain, { field, peak }, place, size) {
    const levels = atob(field?.levels ?? "");
    const lost = new Set(brain.lost);
    const farFirst = brain.positions.map((p, i) => ({ i, at: place(p) })).sort((a, b) => a.at[2] - b.at[2]);
    for (const { i, at: [x, y, near] } of farFirst) {
      const share = field && peak ? ((levels.charCodeAt(i) / 255) * field.peak) / peak : 0;
      const radius = size * (share > 0 ? 0.65 + 0.6 * share : 0.5) * (1 + 0.2 * near);
      pen.globalAlpha = 0.75 + 0.25 * near;
      if (!lost.has(i)) {
        pen.fillStyle = share > 0 ? palette.ramp[Math.min(Math.floor(share * palette.ramp.length), palette.ramp.length - 1)] : palette.zero;
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      } else if (layerName.value === "lesion") {
        for (const slope of [-0.6, 0.6]) line(palette.positive, 1.2, [x - 0.6 * size, y - slope * size], [x + 0.6 * size, y + slope * size]);
      }
    }
    pen.globalAlpha = 1;
  }

  /** @param {View} view @param {(point: Point) => Point} place */
  function drawLinks({ brain, peaks }, place) {
    for (const { from, to, value } of brain.links ?? []) {
      line(value > 0 ? palette.positive : palette.negative, 0.6 + (2.4 * Math.abs(value)) / (peaks.links || 1), place(from), place(to));
    }
  }

  /** @param {Brain} brain @param {(point: Point) => Point} place */
  function drawSites({ sites = [] }, place) {
    for (const { name, position } of sites) {
      const [x, y, near] = place(position);
      pen.strokeStyle = palette.site;
      pen.lineWidth = 1.5;
      pen.strokeRect(x - 4, y - 4, 8, 8);
      if (sites.length <= 16 || (sites.length <= 64 && near > 0)) label(name.slice(0, 16), palette.ink, x, y - 12);
    }
  }

  /** @param {View} view @param {number} height */
  function drawCompass({ directions }, height) {
    const centre = [60, height - 46];
    directions.forEach((names, axis) => {
      const [x, y] = turn([0, 1, 2].map((other) => Number(other === axis)));
      if (Math.hypot(x, y) < 0.3) return; // seen end on, its names would overlap
      line(palette.ink, 1, [centre[0] - 22 * x, centre[1] + 22 * y], [centre[0] + 22 * x, centre[1] - 22 * y]);
      names.forEach((name, end) => label(name, palette.ink, centre[0] + (end ? 38 : -38) * x, centre[1] - (end ? 32 : -32) * y));
    });
  }

  function draw() {
    const view = views[condition.selectedIndex];
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    if (Math.min(width, height) < 50) return; // hidden, as in print
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
    const place = camera(view.brain.positions, width, height);
    const size = Math.min(width, height) / 11 / Math.cbrt(Math.max(view.brain.positions.length, 100));
    drawNeurons(view.brain, layerOf(view, layerName.value, slider.valueAsNumber), place, size);
    if (layerName.value === "links") drawLinks(view, place);
    if (showInputs.checked) drawSites(view.brain, place);
    drawCompass(view, height);
  }

  /** Brings the controls and the legend into line with the choices, and draws. */
  function update() {
    const view = views[condition.selectedIndex];
    const layer = layerOf(view, layerName.value, slider.valueAsNumber);
    if (layer.steps) slider.max = String(layer.steps - 1);
    else play(false);
    slider.setAttribute("aria-valuetext", layer.status);
    part("player").hidden = !layer.steps;
    part("status").textContent = layer.status;
    part("note").textContent = view.note;
    part("scale").hidden = !layer.peak;
    part("top").textContent = layer.top ?? "";
    part("links").hidden = layerName.value !== "links" || !view.brain.links;
    part("positive").textContent = view.brain.learnt ? "weight rose" : "excitatory";
    part("negative").textContent = view.brain.learnt ? "weight fell" : "inhibitory";
    part("lost").hidden = layerName.value !== "lesion" || !view.brain.lost;
    part("sites").hidden = !view.brain.sites;
    draw();
  }

  /** @param {boolean} wanted */
  function play(wanted) {
    clearInterval(timer);
    timer = wanted ? setInterval(advance, layerName.value === "frames" ? 250 : 1000) : 0;
    part("play").textContent = wanted ? "Pause" : "Play";
  }

  function advance() {
    slider.valueAsNumber = (slider.valueAsNumber + 1) % (Number(slider.max) + 1);
    update();
  }

  /** @param {number} right @param {number} down */
  function rotate(right, down) {
    yaw += right;
    pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, pitch + down));
    draw();
  }

  let pointer = [0, 0];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointer = [event.clientX, event.clientY];
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
    rotate((event.clientX - pointer[0]) / 120, (event.clientY - pointer[1]) / 120);
    pointer = [event.clientX, event.clientY];
  });
  canvas.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!by) return;
    event.preventDefault();
    rotate(by[0] * 0.15, by[1] * 0.15);
  });
  part("reset").addEventListener("click", () => rotate(start.yaw - yaw, start.pitch - pitch));
  part("play").addEventListener("click", () => play(!timer));
  layerName.addEventListener("change", () => {
    play(false);
    slider.value = "0";
    update();
  });
  condition.addEventListener("change", update);
  showInputs.addEventListener("change", draw);
  slider.addEventListener("input", update);

  part("view").hidden = false;
  update();
  new ResizeObserver(draw).observe(canvas);
})();
