import { connectPage } from '../editor-host';
import type { ProfileHostApi, ProfileState } from '../../src/protocol/profile';
import { mountProfile } from './profile-page';

mountProfile(connectPage<ProfileHostApi, ProfileState>());
