// Writing, exporting and sharing a resume.
import { call, must, randomKey } from './api.js';
import { exportsLeft } from './shop.js';

export const createResume = ({ token }, language = 'en') =>
  call('POST', '/api/v1/resumes', { status: 201, token, key: randomKey(), body: { language, example: true } }).json('id');

/** Changes one field, previews it and saves it, as the editor does after a pause in typing. */
export function edit(account) {
  const { token, resumeId, knownPages = [] } = account;
  const [path, route] = [`/api/v1/resumes/${resumeId}`, '/api/v1/resumes/{id}'];
  const opened = call('GET', path, { token, route });
  const document = opened.json('document');
  document.basics.headline = `Engineer ${Math.floor(Math.random() * 1e9)}`;

  const pages = call('POST', '/api/v1/resumes/preview', { token, body: { document, known_pages: knownPages } }).json('pages');
  must('the edited page is sent', pages[0].svg);
  must('no known page is sent', pages.every((page) => !(page.svg && knownPages.includes(page.hash))));
  account.knownPages = pages.map((page) => page.hash);

  const saved = call('PUT', path, { token, route, etag: opened.headers.Etag, body: { document } });
  must('the edit is kept', saved.json('document.basics.headline') === document.basics.headline);
}

/** For a resume that has changed since its last export. */
export function exportPdf(account) {
  const before = exportsLeft(account);
  const file = call('POST', `/api/v1/resumes/${account.resumeId}/exports`, {
    token: account.token,
    key: randomKey(),
    body: { format: 'pdf' },
    route: '/api/v1/resumes/{id}/exports',
    binary: true,
  });
  must('the file is a PDF', String.fromCharCode(...new Uint8Array(file.body, 0, 5)) === '%PDF-');
  must('the export costs one', exportsLeft(account) === before - 1);
}

/** A new resume's link. */
export const shareResume = (account) =>
  call('POST', `/api/v1/resumes/${createResume(account)}/shares`, {
    status: 201,
    token: account.token,
    body: {},
    route: '/api/v1/resumes/{id}/shares',
  }).json('token');

/** Seven in ten visits are to the first link, and two are to links that never existed. */
export function visit(links) {
  const [dice, route] = [Math.random(), '/api/v1/shared/{token}'];
  if (dice < 0.2) {
    call('GET', `/api/v1/shared/${randomKey()}`, { status: 404, route });
    return;
  }
  const link = links[dice < 0.9 ? 0 : Math.floor(Math.random() * links.length)];
  must('the visitor gets a page', call('GET', `/api/v1/shared/${link}`, { route }).body.includes('<svg'));
}
