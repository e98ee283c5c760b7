import { groupBy } from '../../system/statistics.js';
import { locateAt } from '../finding.js';
import type { AuditRule } from '../rule.js';

/** The password of a database on the developer's own machine, or on a made-up host, is documentation. */
const LOCAL_ADDRESS = /^\w[\w+]*:\/\/\S*@(?:localhost|127\.0\.0\.1|[\w-]+|(?:[\w-]+\.)*example\.\w+)(?![\w.-])/;

export const secret: AuditRule = {
  name: 'secret',
  group: 'fix',
  find({ secrets }) {
    const real = secrets.filter(({ values }) => !values.some((value) => LOCAL_ADDRESS.test(value)));
    return [...groupBy(real, ({ values }) => values.join()).values()].map((copies) => ({
      ...locateAt(copies),
      title: `A secret (${copies[0]?.kind})`,
      evidence:
        'Memory is sent with requests and kept in transcripts. Remove the secret, then replace it with a new one.',
    }));
  },
};
