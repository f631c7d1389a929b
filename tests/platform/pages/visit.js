// Looks at the page in each frame as it opens and after each choice, and replaces its own document
// with what it saw, as JSON.

const textsOf = (parent, selector) => [...parent.querySelectorAll(selector)].map(element => element.textContent);

function lookAt(page) {
  const sections = {};
  for (const section of page.document.querySelectorAll('section')) {
    sections[section.id] = {
      text: section.textContent.slice(0, 4000),
      tables: [...section.querySelectorAll('table')].map(table =>
        ({length: table.tBodies[0].rows.length, rows: [...table.tBodies[0].rows].slice(0, 60).map(row => textsOf(row, 'th, td'))})),
      pictures: [...section.querySelectorAll('.picture')].map(picture => [picture.naturalWidth, picture.naturalHeight]),
      charts: [...section.querySelectorAll('canvas')].map(canvas =>
        page.Chart.getChart(canvas).data.datasets.map(dataset =>
          dataset.data.slice(0, 20).map(point => (point && point.y !== undefined ? [point.x, point.y] : point)))),
    };
  }
  return {headline: textsOf(page.document, 'h1')[0], notices: textsOf(page.document, '.notice').join('\n'), sections};
}

function problemsOf(page) {
  const all = selector => [...page.document.querySelectorAll(selector)];
  const shown = textsOf(page.document, 'header, nav, main').join(' ');
  return [
    ...textsOf(page.document, '.failure'),
    ...all('img, [src], [onerror]').filter(element => !element.matches('.picture[src^="data:image/png"]'))
      .map(element => `an injected ${element.tagName}`),
    ...all('a').filter(link => link.protocol !== 'file:').map(link => `a link to ${link.href}`),
    ...all('canvas').filter(canvas => canvas.width < 100 || canvas.height < 50).map(() => 'a chart without room'),
    ...page.performance.getEntriesByType('resource').map(entry => `a request for ${entry.name}`),
    ...(shown.match(/.{0,30}(NaN|Infinity|undefined|null|\[object)/g) || []),
  ];
}

function visit(page) {
  const seen = {title: page.document.title, opened: lookAt(page), after: {}};
  const problems = new Set(problemsOf(page));
  const choose = (id, index) => {
    const select = page.document.getElementById(id);
    select.selectedIndex = index;
    select.dispatchEvent(new page.Event('change'));
  };
  for (const {id, length, selectedIndex} of [...page.document.querySelectorAll('select')]) {
    for (let index = 0; index < Math.min(length, Number(document.body.dataset.options)); ++index) {
      if (index === selectedIndex) continue;
      choose(id, index);
      seen.after[`${id}=${index}`] = lookAt(page);
      problemsOf(page).forEach(problem => problems.add(problem));
    }
    if (length > 1) choose(id, selectedIndex);
  }
  const time = [...page.document.querySelectorAll('#points th')].find(heading => heading.textContent === 'time');
  if (time) {
    time.click();
    seen.after.sorting = lookAt(page);
  }
  const line = [...page.document.querySelectorAll('#source tr')].find(row => row.textContent.includes('[conflict]'));
  if (line) {
    line.click();
    seen.chosen = textsOf(page.document, '#machine-code .chosen, .detail').join('\n');
  }
  return {...seen, problems: [...problems]};
}

window.addEventListener('load', () => {
  const frames = [...document.querySelectorAll('iframe')];
  const seen = Object.fromEntries(frames.map(frame => [frame.getAttribute('src'), visit(frame.contentWindow)]));
  const result = document.createElement('pre');
  result.textContent = JSON.stringify(seen).replace(/[<>&\u00a0]/g, c => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
  document.body.replaceChildren(result);
});
