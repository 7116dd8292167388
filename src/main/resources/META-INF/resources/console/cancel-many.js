// Cancels every job that the list's filters match, once the user has seen which those are.
import { post } from './api.js';
import { h } from './dom.js';
import { ask, loadingButton } from './form.js';
import { count } from './format.js';
import { flash, jobLinks } from './parts.js';
import { session } from './session.js';
import { apiQuery } from './today.js';

export function cancelManyButton(query) {
  const filters = [...apiQuery(query)].filter(([name, value]) => value && !['cursor', 'limit', 'endedSince'].includes(name));
  // The list has all of the user's tenants, and a call acts for one.
  const cancel = async (tenants, dryRun) => {
    const path = `api/cancel?${new URLSearchParams([...filters.length > 0 ? filters : [['all', true]], ['dryRun', dryRun]])}`;
    const reports = await Promise.all(tenants.map(async tenant => ({ tenant, ...await post(path, {}, tenant) })));
    return {
      total: reports.reduce((sum, report) => sum + report.count, 0),
      ids: reports.flatMap(report => report.jobIds),
      tenants: reports.filter(report => report.count > 0).map(report => report.tenant),
    };
  };
  const confirm = ({ total, ids, tenants }) => {
    if (total === 0) {
      return flash('', 'No job that matches can still be cancelled.');
    }
    ask(`Cancel ${count(total, 'job')}?`, `Cancel ${count(total, 'job')}`,
      async () => ({ news: `Cancelled ${count((await cancel(tenants, false)).total, 'job')}.` }),
      h('p', { class: 'scrolling' }, jobLinks(ids, total), '.'),
      h('p', {}, 'They stop, as does any other job that matches by then. The jobs that wait for them fail.'),
    ).querySelector('.buttons :last-child').focus();
  };
  return loadingButton(filters.length > 0 ? 'Cancel all that match' : 'Cancel all active jobs', () => cancel(session.tenants, true), confirm);
}
