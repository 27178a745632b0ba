// Browsing and buying.
import { call, eventually, must } from './api.js';

export const products = () => call('GET', '/api/v1/products').json('items');
export const exportsLeft = ({ token }) => call('GET', '/api/v1/entitlements', { token }).json('exports_left');
export const orderToken = ({ token }) => call('POST', '/api/v1/order-tokens', { status: 201, token }).json('token');

/** What the first page asks for. */
export function browse() {
  must('something is on sale', products().length > 0);
  must('there are templates', call('GET', '/api/v1/templates').json('items').length > 0);
  call('GET', '/api/v1/site');
  call('GET', '/');
}

export function pay({ token }, orderNo, notifications = 1) {
  const paymentNo = call('POST', `/api/v1/orders/${orderNo}/payments`, {
    status: 201,
    token,
    body: { method: 'wechat' },
    route: '/api/v1/orders/{order_no}/payments',
  }).json('payment_no');
  return call('POST', `/sandbox/payments/${paymentNo}/pay`, {
    body: { notifications },
    route: '/sandbox/payments/{payment_no}/pay',
  });
}

/** Orders, pays in the sandbox, and waits for exactly what was bought. */
export function buy(account, sku) {
  const key = orderToken(account);
  const expected = exportsLeft(account) + products().find((item) => item.sku === sku).grants.exports;
  const order = call('POST', '/api/v1/orders', { status: 201, token: account.token, key, body: { sku } });
  pay(account, order.json('order_no'));
  eventually('the purchase is granted', () => exportsLeft(account) === expected);
}
