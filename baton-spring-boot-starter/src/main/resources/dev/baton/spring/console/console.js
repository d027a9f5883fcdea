// Everything from the server enters the page as a text node, never as markup.

const REFRESH_MILLIS = 1000;
const WAITERS_SHOWN = 3;
const endpoint = location.pathname.replace(/\/console\/?$/, '');
const byId = id => document.getElementById(id);
const filters = ['name', 'holder', 'minAge'].map(byId);

let cursors = ['']; // Of every page up to the one shown.
let nextCursor = null;
let latestRequest = 0;
let timer;
let paused = false;
let pressing = false;
let chosen;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Spells out control and direction marks, with which one name could pose as another.
const visible = text => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, mark => `\\u{${mark.codePointAt(0).toString(16)}}`);
const instanceOf = origin => visible(`${origin.application}@${origin.host}:${origin.pid}`);
const count = number => number.toLocaleString('en');
const number = text => element('td', 'number', text);

function duration(millis) {
  if (millis < 1000) return `${+millis.toFixed(millis < 10 ? 1 : 0)} ms`;
  if (millis < 120_000) return `${+(millis / 1000).toFixed(1)} s`;
  return millis < 7_200_000 ? `${Math.floor(millis / 60_000)} min` : `${+(millis / 3_600_000).toFixed(1)} h`;
}

function fill(id, rows, columns, whenEmpty) {
  const empty = Object.assign(element('td', 'empty', whenEmpty), {colSpan: columns});
  byId(id).replaceChildren(...(rows.length ? rows : [element('tr', '', empty)]));
}

function showChart(steps) {
  const longest = Math.max(...steps.map(step => step.maxMillis));
  const power = 10 ** Math.floor(Math.log10(Math.max(longest, 1)));
  const top = [1, 2, 5, 10].map(factor => factor * power).find(round => round >= longest);
  const chart = byId('chart');
  const width = 600 / steps.length;
  const bar = (index, kind, millis) => {
    const height = Math.max(1, 100 * millis / top);
    const rect = document.createElementNS(chart.namespaceURI, 'rect');
    Object.entries({class: kind, x: index * width, y: 100 - height, width: width - 2, height})
      .forEach(([attribute, value]) => rect.setAttribute(attribute, value));
    return rect;
  };
  chart.replaceChildren(...steps.flatMap((step, index) =>
    step.count ? [bar(index, 'max', step.maxMillis), bar(index, 'mean', step.totalMillis / step.count)] : []));
  chart.setAttribute('aria-label', `Wait time. The longest was ${duration(longest)}.`);
  byId('scale-top').textContent = duration(top);
  byId('scale-middle').textContent = duration(top / 2);
}

function showContended(names) {
  fill('contended', names.map(({name, waiting, waits}) => element('tr', '',
    element('td', 'name', visible(name)),
    ...[waiting, waits.count, waits.busy].map(count).map(number),
    ...[waits.totalMillis, waits.maxMillis].map(duration).map(number))), 6, 'No lock was asked for.');
}

function nameCell(lock) {
  const cell = element('td', 'name', visible(lock.name));
  const listed = lock.holders.length < lock.holderCount ? `, the oldest ${lock.holders.length} listed` : '';
  if (lock.permits) cell.append(element('small', '', `${lock.holderCount} of ${lock.permits} permits${listed}`));
  if (lock.holders[0]?.mode === 'READ') cell.append(element('small', '', `${lock.holderCount} reading${listed}`));
  return cell;
}

function queueCell({waiters, waiterCount}) {
  if (!waiterCount) return element('td', 'queue muted', 'none');
  const items = waiters.slice(0, WAITERS_SHOWN).map(({origin, waitedMillis}) =>
    element('li', '', `${visible(origin.method)}, ${duration(waitedMillis)}`, element('small', '', instanceOf(origin))));
  return element('td', 'queue', element('span', 'warning', `${count(waiterCount)} waiting`), element('ol', '', ...items));
}

function actionCell(lock, holder, revocable) {
  if (holder?.revoked) return element('td', 'number warning', 'revoked');
  if (!holder || !revocable) return element('td', '');
  const button = element('button', '', 'Revoke');
  button.id = `revoke ${holder.token} ${lock.name}`;
  button.addEventListener('click', () => askToRevoke(lock, holder));
  return element('td', 'number', button);
}

function holderCells(holder) {
  if (!holder) return [Object.assign(element('td', 'holder muted', 'passing to the next'), {colSpan: 4})];
  return [
    element('td', 'holder', visible(holder.origin.method), element('small', '', instanceOf(holder.origin))),
    number(duration(holder.ageMillis)),
    number(duration(holder.timeLeftMillis)),
    element('td', 'token', String(holder.token)),
  ];
}

function lockRows(lock, revocable) {
  const holders = lock.holders.length ? lock.holders : [null];
  const spanning = cell => Object.assign(cell, {rowSpan: holders.length});
  return holders.map((holder, index) => element('tr', '',
    ...(index ? holderCells(holder) : [spanning(nameCell(lock)), ...holderCells(holder), spanning(queueCell(lock))]),
    actionCell(lock, holder, revocable)));
}

function showLocks({locks, cursor, revocable}) {
  const focused = document.activeElement.id;
  const age = lock => lock.holders[0]?.ageMillis ?? 0;
  // Not by the length of the queue, so that a stuck lock keeps its row.
  locks.sort((one, other) => Math.sign(other.waiterCount) - Math.sign(one.waiterCount) || age(other) - age(one));
  const searched = filters.some(filter => filter.value) ? 'No lock matches.' : 'No lock is held.';
  fill('locks', locks.flatMap(lock => lockRows(lock, revocable)), 7,
    cursor || cursors.length > 1 ? 'Nothing in this part of Redis.' : searched);
  byId(focused)?.focus({preventScroll: true});

  nextCursor = cursor;
  byId('next').hidden = !cursor;
  byId('previous').hidden = cursors.length === 1;
  byId('summary').textContent = [
    `${count(locks.length)} ${locks.length === 1 ? 'lock' : 'locks'}`,
    cursor || cursors.length > 1 ? ` on page ${cursors.length}.` : '.',
    cursor ? ' There is more of Redis to search.' : '',
    revocable ? '' : ' Revoking needs management.endpoint.baton.access=unrestricted.',
  ].join('');
}

async function call(method, parameters, headers = {}) {
  const response = await fetch(`${endpoint}?${new URLSearchParams(parameters)}`, {
    method, headers: {Accept: 'application/json', ...headers}, cache: 'no-store', redirect: 'manual',
    signal: AbortSignal.timeout(15_000),
  }).catch(() => {
    throw new Error('The application does not answer.');
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  throw new Error(body?.error ?? `The request was refused (${response.status || 'redirect'}). Reload to sign in again.`);
}

// `asked` is true if the user, not the clock, wants this refresh.
async function refresh(asked) {
  const request = ++latestRequest;
  clearTimeout(timer);
  // Redrawing would swallow a click that is under way, or drop selected text.
  const isWanted = () => asked || !(paused || document.hidden || pressing || getSelection().type === 'Range');
  if (isWanted()) {
    const query = [...filters.map(filter => [filter.id, filter.value]), ['cursor', cursors.at(-1)]];
    const listing = await call('GET', query).catch(problem => problem);
    if (request !== latestRequest) return;
    byId('problem').hidden = !(listing instanceof Error);
    if (listing instanceof Error) {
      byId('problem').textContent = listing.message;
    } else if (isWanted()) {
      showChart(listing.activity.steps);
      showContended(listing.activity.contended);
      showLocks(listing);
      byId('updated').textContent = `Updated ${new Date().toLocaleTimeString()}`;
    }
  }
  timer = setTimeout(refresh, REFRESH_MILLIS, false);
}

function askToRevoke(lock, holder) {
  chosen = {name: lock.name, token: holder.token};
  byId('confirm-name').textContent = visible(lock.name);
  byId('confirm-holder').textContent = `${instanceOf(holder.origin)} ${visible(holder.origin.method)}`;
  byId('confirm-token').textContent = holder.token;
  byId('confirm').showModal();
}

// Spring Security's token: in a cookie where it is set up for scripts, and else in this page.
function csrfHeaders() {
  const {csrfHeader, csrfToken} = document.body.dataset;
  const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/)?.[1];
  if (cookie && (!csrfHeader || csrfHeader === 'X-XSRF-TOKEN')) return {'X-XSRF-TOKEN': cookie};
  return csrfHeader ? {[csrfHeader]: csrfToken} : {};
}

async function revoke() {
  const {name} = chosen;
  byId('confirm').close();
  byId('notice').textContent = await call('DELETE', chosen, csrfHeaders())
    .then(() => `Revoked ${visible(name)}.`, problem => `${visible(name)}: ${problem.message}`);
  refresh(true);
}

function turnTo(pages) {
  cursors = pages;
  nextCursor = null;
  refresh(true);
}

function start() {
  filters.forEach(filter => filter.addEventListener('input', () => turnTo([''])));
  byId('next').addEventListener('click', () => nextCursor && turnTo([...cursors, nextCursor]));
  byId('previous').addEventListener('click', () => cursors.length > 1 && turnTo(cursors.slice(0, -1)));
  byId('cancel').addEventListener('click', () => byId('confirm').close());
  byId('revoke').addEventListener('click', revoke);
  byId('pause').addEventListener('click', () => {
    paused = !paused;
    byId('pause').textContent = paused ? 'Resume' : 'Pause';
  });
  for (const event of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel']) {
    addEventListener(event, pointer => pressing = pointer.buttons > 0);
  }
  refresh(true);
}

// A page that frames this one could trick an operator into the two clicks that revoke.
if (top === self) {
  start();
} else {
  document.body.replaceChildren('The Baton console does not run inside a frame.');
}
