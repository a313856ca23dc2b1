import { connectPage } from '../editor-host';
import type { ProfileHostApi, ProfileState } from '../../src/protocol/profile';
import { mountProfile } from './profile-page';

const { peer, ...storage } = connectPage<ProfileHostApi, { state: ProfileState }>();
mountProfile({
  ...storage,
  isEditor: true,
  request: (name, params) => peer.request(name, params),
  onState: (listener) => peer.on('state', listener),
});
