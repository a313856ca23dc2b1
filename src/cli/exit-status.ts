/** `lint` found an error, or a limit that the user set is not met. */
export const CHECK_FAILED_STATUS = 1;
export const UNUSABLE_INPUT_STATUS = 2;
