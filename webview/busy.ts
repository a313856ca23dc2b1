/** Their answers change the page. Other requests may wait for the person, as an export does. */
const DRAWN_REQUESTS = new Set([
  'state',
  'query',
  'selectCall',
  'selectTab',
  'comparedRun',
  'choose',
  'runsBehind',
]);

/** Marks `page` as busy while an answer that it will draw is on its way, so that a screen reader waits for it. */
export function busyMarker(
  page: Element,
): <Result>(name: string, answer: Promise<Result>) => Promise<Result> {
  let unansweredCount = 0;
  const count = (change: number): void => {
    unansweredCount += change;
    page.ariaBusy = String(unansweredCount > 0);
  };
  return (name, answer) => {
    if (!DRAWN_REQUESTS.has(name)) return answer;
    count(1);
    return answer.finally(() => count(-1));
  };
}
