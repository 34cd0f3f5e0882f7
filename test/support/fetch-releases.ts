import { findBinary } from "../../src/rtk/binary.js";
import { PINNED } from "../../src/rtk/releases.js";

export default async function fetchReleases({ config }) {
  Object.assign(process.env, config.env);
  await Promise.all(Object.keys(PINNED).map((version) => findBinary(version)));
}
