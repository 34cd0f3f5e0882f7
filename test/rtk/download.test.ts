import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { findBinary } from "../../src/rtk/binary.js";
import { PINNED, PLATFORM, TARGETS } from "../../src/rtk/releases.js";
import { cli, folder } from "../support/index.js";

const ARCHIVE = `rtk-${TARGETS[PLATFORM]}.tar.gz`;

/** The makers' site on loopback. As there, each download redirects. */
async function makers(binary, { listed, missing } = {}) {
  const archive = gzipSync(createTar([{ name: "rtk", data: binary }]), { level: 1 });
  const files = {
    [ARCHIVE]: archive,
    "checksums.txt": `${"0".repeat(64)}  other.zip\n${listed ?? sha256(archive)}  ${ARCHIVE}\n`,
  };
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    if (missing) response.writeHead(404).end();
    else if (url.startsWith("/v")) response.writeHead(302, { location: `/assets/${url.split("/").at(-1)}` }).end();
    else response.end(files[url.split("/").at(-1)]);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const cache = folder();
  const env = {
    XDG_CACHE_HOME: cache,
    RTK_CONFORM_SOURCE: "makers",
    RTK_CONFORM_RELEASES_URL: `http://127.0.0.1:${server.address().port}`,
  };
  const check = (version, more = {}) => cli(["check", "--json", "--rtk", version, "ls"], { env: { ...env, ...more } });
  return {
    requests,
    check,
    cache,
    stored: (version) => join(cache, "rtk-conform/releases", `${version}-${PLATFORM}`, "rtk"),
  };
}

const realBinary = async () => readFileSync((await findBinary("0.50.0")).path);

test("a release is fetched from its makers once, into a private cache, and again if its file is altered", async () => {
  const site = await makers(await realBinary());
  expect(JSON.parse((await site.check("0.50.0")).stdout).rtk.sha256).toBe(PINNED["0.50.0"]);
  expect(site.requests).toContain(`/v0.50.0/${ARCHIVE}`);
  expect(statSync(join(site.cache, "rtk-conform")).mode & 0o077).toBe(0);
  site.requests.length = 0;
  expect((await site.check("v0.50.0")).exitCode).toBe(0);
  expect(site.requests).toEqual([]);
  writeFileSync(site.stored("0.50.0"), "#!/bin/sh\nexit 9\n");
  expect((await site.check("0.50.0")).exitCode).toBe(0);
  expect(sha256(readFileSync(site.stored("0.50.0")))).toBe(PINNED["0.50.0"]);
});

test("a release with no pinned digest is taken on the makers' checksums", async () => {
  const site = await makers(await realBinary());
  expect((await site.check("0.50.7")).exitCode).toBe(0);
});

test.each([
  ["the makers' checksums", { listed: "1".repeat(64) }, "0.50.7"],
  ["our pinned digest", {}, "0.50.0"],
])("a download that does not match %s is refused, with no other source tried", async (_, options, version) => {
  const site = await makers(Buffer.from("#!/bin/sh\n"), options);
  const { exitCode, stderr } = await site.check(version, { RTK_CONFORM_SOURCE: "" });
  expect([exitCode, existsSync(site.stored(version))]).toEqual([2, false]);
  expect(stderr).toMatch(/^rtk-conform: the digest of .* does not match: \w{64}, not \w{64}$/);
});

test("the wheel serves when the makers fail, but only under a pinned digest", async () => {
  const site = await makers(Buffer.alloc(1), { missing: true });
  expect((await site.check("0.50.0", { RTK_CONFORM_SOURCE: "" })).exitCode).toBe(0);
  const { exitCode, stderr } = await site.check("0.50.7", { RTK_CONFORM_SOURCE: "" });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/cannot download RTK 0.50.7 \(makers: .*HTTP 404; wheel: trusted only for 0.40.0/);
});

test("RTK_CONFORM_SOURCE=wheel skips the makers, and says when there is no way to download", async () => {
  const site = await makers(Buffer.alloc(1));
  const { exitCode, stderr } = await site.check("0.50.0", { RTK_CONFORM_SOURCE: "wheel", PATH: folder() });
  expect([exitCode, site.requests]).toEqual([2, []]);
  expect(stderr).toContain("python3 is not on PATH");
});
