import type { ProfileView } from '../../src/core/views/profile-view';
import type { ProfileState } from '../../src/protocol/profile';
import type { ProfileHost } from '../profile/host';

/** An exported profile holds its figures, and not the runs behind them. */
export function hostOfProfile(json: string): ProfileHost {
  const view = JSON.parse(json) as ProfileView;
  const state: ProfileState = { choice: { scope: 'named', paths: [], days: null }, status: 'done', view };
  return { isEditor: false, request: async () => state as never, onState() {}, saved: {}, save() {} };
}
