/** The programs share one bundle. Each sets up only the modules that it imports. */
export const PROGRAMS = {
  cli: (): Promise<unknown> => import('../cli/start'),
  engine: (): Promise<unknown> => import('../engine/main'),
  prompts: (): Promise<unknown> => import('../engine/prompts/main'),
  profile: (): Promise<unknown> => import('../engine/profile/main'),
  'profile-reader': (): Promise<unknown> => import('../engine/profile/reader-main'),
};
