// A frame's image, and its overdraw map.
/* global el, format, ui */
/* exported imageSection, overdrawSection */

// From 0 up; the last stands for all beyond it too.
const OVERDRAW_COLOURS = [0x1d2733, 0x2b5797, 0x2f9e9b, 0x7ac25b, 0xe8d44d, 0xf0973a, 0xd9482f, 0xa1256b, 0xffffff];

function forEachRun({runs}, visit) {
  for (let i = 0; i < runs.length; i += 2) visit(runs[i], runs[i + 1]);
}

// A map's first row is the lowest.
function addressOf(map, colourOf) {
  const canvas = ui.set(el('canvas'), {width: map.columns, height: map.rows});
  const image = new ImageData(map.columns, map.rows);
  let pixel = 0;
  forEachRun(map, (value, length) => {
    const colour = colourOf(value);
    const rgba = [colour >> 16, (colour >> 8) & 255, colour & 255, 255];
    for (const end = pixel + length; pixel < end; ++pixel) {
      image.data.set(rgba, 4 * ((map.rows - 1 - Math.floor(pixel / map.columns)) * map.columns + pixel % map.columns));
    }
  });
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas.toDataURL();
}

const pictureOf = (frame, src, alt) => ui.set(el(frame.width < 400 ? 'img.picture.enlarged' : 'img.picture'), {src, alt});
const thinningOf = ({step}) => (step > 1 ? ` One pixel in ${step} is shown, both ways.` : '');
const whichOf = ({frames}) => (frames > 1 ? ` It is the last of the ${format.exact(frames)}.` : '');

function imageSection(frame) {
  const source = frame.png ? `data:image/png;base64,${frame.png}` : frame.image && addressOf(frame.image, colour => colour);
  const note = frame.png ? 'As it was written to the PNG file.'
    : source ? `What lay in memory when it ended.${whichOf(frame)}${thinningOf(frame.image)}` : 'There is no image to show.';
  return ui.half(ui.section('image', 'The frame', note, source && pictureOf(frame, source, 'The frame')));
}

function overdrawSection(frame) {
  const map = frame.overdrawMap;
  const last = OVERDRAW_COLOURS.length - 1;
  const pixels = OVERDRAW_COLOURS.map(() => 0);
  let most = 0;
  forEachRun(map, (count, length) => {
    pixels[Math.min(count, last)] += length;
    most = Math.max(most, count);
  });
  const legend = pixels.slice(0, most + 1).map((count, level) => el('span',
    ui.swatch(`#${OVERDRAW_COLOURS[level].toString(16).padStart(6, '0')}`),
    `${level === last && most > last ? `${last} to ${most}` : level}: ${format.percent(count / map.columns / map.rows)}`));
  return ui.half(ui.section('overdraw', 'Overdraw',
    `How often each pixel was shaded, and the share of pixels with each count.${whichOf(frame)}${thinningOf(map)}`,
    pictureOf(frame, addressOf(map, count => OVERDRAW_COLOURS[Math.min(count, last)]), 'The overdraw map'),
    el('div.legend.outlined', legend)));
}
