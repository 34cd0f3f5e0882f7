import { channel } from "node:diagnostics_channel";

const notes = channel("rtk-conform:note");

/** Tells the user of something that was passed over. The command line prints it on standard error. */
export const note = (text: string): void => notes.publish(`note: ${text}`);

/** The same, of something that the user should mend. */
export const warn = (text: string): void => notes.publish(`warning: ${text}`);

export const onNote = (listener: (text: string) => void): void => notes.subscribe((text) => listener(String(text)));
