import { ClaudeSession, filler } from './claude-session';

const TOOL_NAMES = ['mcp__post__send', 'mcp__stock__find'];

/** A made-up run that starts with two skills, an agent, a plugin's skill and two servers. Its clock starts `daysAgo`. */
export function setupRun(name, { cwd = '/depot', daysAgo, ...options } = {}) {
  const session = new ClaudeSession({ name, cwd, sessionId: name, ...options });
  if (daysAgo !== undefined)
    session.wait(
      Math.round((new Date().setHours(0, 1) - Date.UTC(2026, 9, 5, 9)) / 1000) -
        daysAgo * 86_400 +
        (daysAgo && 43_200),
    );
  const skills = `- weigh: Weighs a parcel.\n- label: ${filler(120, 'label')}\n- crates:stack: Stacks crates.`;
  session.addedTokens += 2400;
  return session
    .user(`Sort the parcels of lane ${name}.`)
    .attachment({ type: 'skill_listing', content: skills })
    .attachment({ type: 'agent_listing_delta', addedLines: ['- courier: Plans a round. (Tools: Read)'] })
    .attachment({ type: 'deferred_tools_delta', addedNames: TOOL_NAMES, addedLines: TOOL_NAMES });
}

export function withInstructions(session, path, content) {
  const rendered = [{ content: `Contents of ${path} (project instructions):\n\n${content}` }];
  session.addedTokens += 50;
  return session.attachment(
    { type: 'instructions', files: [{ path, content }] },
    { renderedRole: 'user', rendered },
  );
}
