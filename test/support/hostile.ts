/** Text that would act if a page, a hover or a terminal took it for anything but text. */
export const HOSTILE =
  '<img src=x onerror="document.title=1"></script><script>document.title=1</script> [go](command:workbench.action.quit) \u001b[2J\u009b0m';
