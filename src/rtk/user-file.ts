import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { decodeText, encodingOf, readBytes } from "../base/text-file.js";

/** The text of a file that RTK or the host reads itself, which they do only in UTF-8. */
export function readForRtk(path: string, noun = "file"): string {
  const bytes = readBytes(path, "config");
  if (encodingOf(bytes) !== "utf-8")
    throw new SetupError(`${path}: RTK drops a ${noun} that is not UTF-8; save it as UTF-8`);
  return decodeText(bytes, path);
}

/** The digest of the text with LF line ends, so that a checkout on another system has the same digest. */
export const textDigest = (text: string): string => sha256(text.replaceAll("\r\n", "\n"));
