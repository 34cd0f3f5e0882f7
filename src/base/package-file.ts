import { fileURLToPath } from "node:url";

/** A file of this package. It is two folders up from here in `src`, in `dist` and in the bundle alike. */
export const packageFile = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
