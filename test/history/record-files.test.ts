import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { readRecordFile } from '../../src/history/record-files.js';
import { testHome } from '../support/sessions.js';

it('does not take a record that another process has just saved for an unreadable one', async () => {
  const place = testHome();
  place.save(place.started());
  await place.summary();
  const path = join(place.state, 'history/one.json');
  // It appears right after the first look.
  const stat = vi.spyOn(fs, 'statSync').mockReturnValueOnce(undefined);
  syncBuiltinESMExports();
  onTestFinished(() => {
    stat.mockRestore();
    syncBuiltinESMExports();
  });
  expect(readRecordFile(path, true)).toBe('missing');
  expect(readRecordFile(path, true).record.id).toBe('one');
});
