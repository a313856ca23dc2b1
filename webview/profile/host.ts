import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Measure, ProfileItem } from '../../src/core/views/profile';
import type { ProfileHostApi, ProfileState } from '../../src/protocol/profile';
import type { ParamsOf, ResultOf } from '../../src/protocol/rpc';
import type { Host } from '../host';

/** Whatever answers the profile's page: the editor, or the data inside an export. */
export interface ProfileHost extends Pick<Host, 'isEditor' | 'saved' | 'save'> {
  request<Name extends keyof ProfileHostApi>(
    name: Name,
    params: ParamsOf<ProfileHostApi[Name]>,
  ): Promise<ResultOf<ProfileHostApi[Name]>>;
  onState(listener: (state: ProfileState) => void): void;
}

/** What every part of the page shares. */
export interface ProfilePage {
  host: ProfileHost;
  measure: Measure;
  /** Whose runs are listed. */
  subject: ProfileItem | null;
  select: (subject: ProfileItem | null) => void;
  /** For requests whose outcome the host shows by itself. */
  send: <Name extends keyof ProfileHostApi>(name: Name, params: ParamsOf<ProfileHostApi[Name]>) => void;
}

export const PageContext = createContext<ProfilePage>(undefined as never);

export function usePage(): ProfilePage {
  return useContext(PageContext);
}
