export const DEFAULT_RELEASE = "0.50.0";

/** The SHA-256 of each release's official Linux x64 binary. */
export const PINNED: Readonly<Record<string, string>> = {
  "0.40.0": "b04ea330c46265634f214f14934acb89e7cabb2b1562c74d9a68f497aa41ad23",
  "0.45.0": "99e0cff729d52297a23eb832f809d9773ba7c32de818dfe76b2cdd900a951535",
  "0.48.0": "64c01578fec180a1b1f093e882bc8a673f0a3bf7ecf7094950fec6d897872e01",
  "0.49.0": "a051b22361c7cfa36022bc3f06bb41cdc88e58a07263dc340d8bd3468c41befe",
  "0.50.0": "23433a2a50bdeb12199cadd4b94b639238d6c38529fcba1c30c9295db5fa9517",
  "0.51.0": "b947215511bfd8f5f6eb12c6b6d4a9f70b72e9ce37442cfa4df2352b033cd0ea",
  "1.0.1": "2e7508fe33f5fa336df8784158fafffa9bca09d060de22f7b4c6246ede96c4c4",
  "1.1.0": "f4d2f533d4e82e797cad3fbcd8d4a4f85351c4871d49a6202f5bc7a3e8c5c568",
};

/** The same for the builds that cannot be run where this project is tested. */
const PINNED_ELSEWHERE: Readonly<Record<string, Record<string, string>>> = {
  "linux-arm64": { "0.50.0": "a5dc2c362aa563087388732b227756d1ef008bcd01f6bd84c07aca9ebe085ad7" },
  "darwin-x64": { "0.50.0": "a4c3c6e179dcb12518358c834c7e244496161380da3a73727bd781521395f075" },
  "darwin-arm64": {
    "0.50.0": "09aa3e6f79f994235f9ad86bc5c290ce04a663e73c6d018e00deac96475c786e",
    "1.1.0": "65629fb7c2f057cc1bb9c28dbe32a44e7acf2e196e1514104c350d7d1c6caab8",
  },
};

/** Each release that is known to have `rtk hook claude`, oldest first. */
export const KNOWN_RELEASES =
  `0.37.2 0.38.0 0.39.0 0.40.0 0.41.0 0.42.0 0.42.1 0.42.2 0.42.3 0.42.4 0.43.0 0.44.0 0.44.1 0.44.2
  0.45.0 0.46.0 0.47.0 0.48.0 0.49.0 0.50.0 0.51.0 0.52.0 1.0.0 1.0.1 1.1.0 1.2.0 1.2.1`.split(/\s+/);

/** From RTK 1.0 its makers publish two editions. They say that both have the same hook. */
export const EDITIONS = {
  standard: { archive: "rtk", licence: "Apache-2.0 and BUSL-1.1" },
  oss: { archive: "rtk-oss", licence: "Apache-2.0" },
};

export type Edition = keyof typeof EDITIONS;

/** Undefined for a release that has but one. */
export const editionOf = (version: string, chosen: Edition = "standard"): Edition | undefined =>
  isOlder(version, "1.0.0") ? undefined : chosen;

export const describeEdition = (edition: Edition): string => `${edition} edition, ${EDITIONS[edition].licence}`;

export const PLATFORM = `${process.platform}-${process.arch}`;

export const PINNED_HERE = (PLATFORM === "linux-x64" ? PINNED : PINNED_ELSEWHERE[PLATFORM]) ?? {};

export const TARGETS: Readonly<Record<string, string>> = {
  "linux-x64": "x86_64-unknown-linux-musl",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
};

export const pinnedDigest = (version: string, edition?: Edition): string | undefined =>
  editionOf(version, edition) === "oss" ? undefined : PINNED_HERE[version];

export const isOlder = (version: string, than: string): boolean => {
  const [own, other] = [version, than].map((text) => text.split(/[.-]/, 3).map(Number));
  const differences = (own ?? []).map((part, index) => part - (other?.[index] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
};

const RANGE = /^v?(\d+\.\d+(?:\.\d+)?)\.\.v?(\d+\.\d+(?:\.\d+)?)?$/;

/** The known releases in `A..B`, `A..` or `all`. Undefined if `spec` is no range. */
export function releasesIn(spec: string): string[] | undefined {
  const [range, first = "0", last] = RANGE.exec(spec) ?? [];
  if (!range && spec !== "all") return undefined;
  return KNOWN_RELEASES.filter((version) => !isOlder(version, first) && !(last && isOlder(last, version)));
}

export const isVersion = (spec: string): boolean => /^v?\d+\.\d+\.\d+(-[\w.]+)?$/.test(spec);

/** Whether `--rtk` names a release, and not a path. */
export const isRelease = (spec: string): boolean => spec === "latest" || isVersion(spec);
