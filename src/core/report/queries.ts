import { InputError } from '../model/input-error';
import type { QueryName, QueryParams, QueryResult } from '../model/queries';
import { buildCallView } from './call-view';
import type { Profile } from './profile';
import { buildTimeline } from './trace-view';

type Answers = {
  [Name in QueryName]: (
    profile: Profile,
    params: QueryParams<Name>,
  ) => QueryResult<Name> | Promise<QueryResult<Name>>;
};

const ANSWERS: Answers = {
  timeline: ({ analysis }, { thread }) => buildTimeline(analysis, thread),
  call: ({ analysis }, { at }) => buildCallView(analysis, at),
};

export async function answer<Name extends QueryName>(
  profile: Profile,
  name: Name,
  params: QueryParams<Name>,
): Promise<QueryResult<Name>> {
  if (!Object.hasOwn(ANSWERS, name)) throw new InputError(`There is no query named ${name}.`);
  return ANSWERS[name](profile, params);
}
