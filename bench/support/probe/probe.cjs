// An extension that runs beside ours. One SIGUSR2 starts it timing the host's event loop, and the next has it
// write down the longest delay. In between it does nothing, so that an idle host can be measured too.
const { writeFileSync } = require('node:fs');
const { homedir } = require('node:os');
const path = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');

exports.activate = () => {
  const delays = monitorEventLoopDelay({ resolution: 2 });
  const note = (name, value) => writeFileSync(path.join(homedir(), name), String(value));
  process.on('SIGUSR2', () => {
    if (delays.enable()) return;
    delays.disable();
    note('longest-delay-ms', delays.max / 1e6);
    delays.reset();
  });
  note('host-pid', process.pid);
};
