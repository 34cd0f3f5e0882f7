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

export const PLATFORM = `${process.platform}-${process.arch}`;

export const TARGETS: Readonly<Record<string, string>> = {
  "linux-x64": "x86_64-unknown-linux-musl",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
};

export const pinnedDigest = (version: string): string | undefined =>
  PLATFORM === "linux-x64" ? PINNED[version] : undefined;

export const isOlder = (version: string, than: string): boolean => {
  const [own, other] = [version, than].map((text) => text.split(/[.-]/, 3).map(Number));
  const differences = (own ?? []).map((part, index) => part - (other?.[index] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
};
