import { InputError } from '../../basics/input-error';
import type { QueryName, QueryParams, QueryResult } from '../../views/queries';
import { buildAgents } from './agents';
import { buildBlockDetail } from './block-detail';
import { buildBlockPage } from './block-list';
import { buildChanges } from './changes';
import { buildInstructions } from './instruction-list';
import { buildCacheDiff } from './cache-diff';
import { buildCacheOverview } from './cache-view';
import { buildCallView, factsAt } from './call-view';
import { buildCostTree, findCostPlace } from './cost-tree';
import type { Profile } from '../profile';
import { findSavings } from '../savings';
import { suggestClearing } from './suggest-clearing';
import { summarize } from '../summary';
import { buildTasks } from './tasks';
import { buildOutputUse } from './output-use';
import { buildReplayChoices } from './replay-choices';
import { buildReplayView } from './replay-view';
import { buildTimeline } from './timeline';
import { buildBlockBands, buildMap, buildMapPoint } from './window-map';

type Answers = {
  [Name in QueryName]: (
    profile: Profile,
    params: QueryParams<Name>,
  ) => QueryResult<Name> | Promise<QueryResult<Name>>;
};

const ANSWERS: Answers = {
  timeline: ({ analysis }, { thread }) => buildTimeline(analysis, thread),
  call: ({ analysis }, { at }) => buildCallView(analysis, at),
  summary: ({ analysis }) => summarize(analysis),
  map: ({ analysis }, params) => buildMap(analysis, params),
  blockBands: ({ analysis }, params) => buildBlockBands(analysis, params),
  mapPoint: ({ analysis }, { at, tokenOffset }) => buildMapPoint(analysis, at, tokenOffset),
  blocks: buildBlockPage,
  block: buildBlockDetail,
  changes: ({ analysis }, { at, sinceCall }) => buildChanges(analysis, at, sinceCall),
  instructions: ({ analysis }, { at, count }) => buildInstructions(analysis, at, count),
  agents: ({ analysis }, { count }) => buildAgents(analysis, count),
  tasks: ({ analysis }, params) => buildTasks(analysis, params),
  costTree: ({ analysis }) => buildCostTree(analysis),
  costPlace: ({ analysis }, { node }) => findCostPlace(analysis, node),
  replayChoices: ({ analysis }) => buildReplayChoices(analysis),
  replay: (profile, { policy, thread }) => buildReplayView(profile, policy, thread),
  suggestClearing: (profile, { policy }) => suggestClearing(profile, policy),
  outputUse: buildOutputUse,
  savings: findSavings,
  cacheOverview: ({ analysis }, { thread }) => buildCacheOverview(analysis, thread),
  cacheDiff: (profile, { at }) => buildCacheDiff(profile, factsAt(profile.analysis, at)),
};

export async function answer<Name extends QueryName>(
  profile: Profile,
  name: Name,
  params: QueryParams<Name>,
): Promise<QueryResult<Name>> {
  if (!Object.hasOwn(ANSWERS, name)) throw new InputError(`There is no query named ${name}.`);
  return ANSWERS[name](profile, params);
}
