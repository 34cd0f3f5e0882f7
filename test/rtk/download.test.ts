import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { expect, onTestFinished, test } from "vitest";
import { cachePath } from "../../src/base/cache-folder.js";
import { sha256 } from "../../src/base/digest.js";
import { findBinary } from "../../src/rtk/binary.js";
import { PINNED, PLATFORM, TARGETS } from "../../src/rtk/releases.js";
import { cli, folder } from "../support/index.js";

const ARCHIVE = `rtk-${TARGETS[PLATFORM]}.tar.gz`;
const OPEN_ARCHIVE = ARCHIVE.replace("rtk-", "rtk-oss-");

/** The makers' site on loopback. As there, each download redirects. */
async function makers(binary, { listed, missing, faults = [], isFirstUse } = {}) {
  const archive = gzipSync(createTar([{ name: "rtk", data: binary }]), { level: 1 });
  const files = {
    [ARCHIVE]: archive,
    [OPEN_ARCHIVE]: archive,
    "v0.50.0": "the page of the tag",
    "checksums.txt": `${"0".repeat(64)}  other.zip\n${listed ?? sha256(archive)}  ${ARCHIVE}\n${sha256(archive)}  ${OPEN_ARCHIVE}\n`,
  };
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const fault = url === `/assets/${ARCHIVE}` && faults.shift();
    if (missing) response.writeHead(404).end();
    else if (fault === "cut") response.writeHead(200, { "content-length": 99 }).write("a", () => response.destroy());
    else if (fault) response.writeHead(fault).end();
    else if (url === "/latest") response.writeHead(302, { location: "/tag/v0.50.0" }).end();
    else if (url.startsWith("/v")) response.writeHead(302, { location: `/assets/${url.split("/").at(-1)}` }).end();
    else response.end(files[url.split("/").at(-1)]);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const cache = folder();
  // What was measured of the binary is lent, since only its download is under test.
  if (!isFirstUse) {
    for (const path of [join(cache, "rtk-conform"), cachePath("answers-2")]) mkdirSync(path, { recursive: true });
    symlinkSync(cachePath("answers-2"), join(cache, "rtk-conform/answers-2"));
  }
  const env = {
    XDG_CACHE_HOME: cache,
    RTK_CONFORM_SOURCE: "makers",
    RTK_CONFORM_RELEASES_URL: `http://127.0.0.1:${server.address().port}`,
  };
  const check = (version, more = {}, ...flags) =>
    cli(["check", "--json", "--rtk", version, ...flags, "ls"], { env: { ...env, ...more } });
  return {
    requests,
    host: `127.0.0.1:${server.address().port}`,
    check,
    cache,
    stored: (version) => join(cache, "rtk-conform/releases", `${version}-${PLATFORM}`, "rtk"),
  };
}

const realBinary = async () => readFileSync((await findBinary("0.50.0")).path);

test("a release is fetched from its makers once, into a private cache, and again if its file is altered", async () => {
  const site = await makers(await realBinary(), { isFirstUse: true });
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
  expect(stderr).toMatch(
    /cannot download RTK 0.50.7 \(makers: .*HTTP 404; wheel: trusted only for the releases that are pinned/,
  );
});

test("RTK_CONFORM_SOURCE=wheel skips the makers, and says when there is no way to download", async () => {
  const site = await makers(Buffer.alloc(1));
  const { exitCode, stderr } = await site.check("0.50.0", { RTK_CONFORM_SOURCE: "wheel", PATH: folder() });
  expect([exitCode, site.requests]).toEqual([2, []]);
  expect(stderr).toContain("python3 is not on PATH");
});

test("a passing fault is tried again, and a body that stays cut is named", async () => {
  const binary = await realBinary();
  expect((await (await makers(binary, { faults: [503, "cut"] })).check("0.50.0")).exitCode).toBe(0);
  expect((await (await makers(binary, { faults: Array(9).fill("cut") })).check("0.50.0")).stderr).toContain(
    "was cut short",
  );
});

test("latest asks the makers, and the open edition has its own archive", async () => {
  const site = await makers(await realBinary());
  expect(JSON.parse((await site.check("latest")).stdout).rtk.version).toBe("0.50.0");
  expect((await site.check("1.1.0", {}, "--edition", "oss")).exitCode).toBe(0);
  expect(site.requests).toContain(`/v1.1.0/${OPEN_ARCHIVE}`);
  expect(existsSync(site.stored("1.1.0"))).toBe(false);
});

test("a proxy is used, except for the hosts in NO_PROXY", async () => {
  const site = await makers(await realBinary());
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    tunnels.push(url);
    const upstream = connect(Number(site.host.split(":")[1]), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => proxy.close());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const unset = { no_proxy: undefined, NO_PROXY: undefined, http_proxy: undefined, https_proxy: undefined };
  const used = async (version, env) => {
    const { exitCode } = await site.check(version, { ...unset, ...env });
    return [exitCode, tunnels.splice(0).includes(site.host)];
  };
  expect(await used("0.50.1", { HTTP_PROXY: address })).toEqual([0, true]);
  expect(await used("0.50.2", { HTTP_PROXY: address, NO_PROXY: "a.invalid,127.0.0.1" })).toEqual([0, false]);
  // The site speaks no TLS, so this fails after the tunnel is made.
  const secure = { HTTPS_PROXY: address, RTK_CONFORM_RELEASES_URL: `https://${site.host}` };
  expect(await used("0.50.3", secure)).toEqual([2, true]);
  expect(await used("0.50.3", { ...secure, HTTPS_PROXY: address.replace("http://", "") })).toEqual([2, true]);
  expect(
    (await site.check("0.50.3", { ...unset, ...secure, HTTPS_PROXY: address.replace("http", "socks5") })).stderr,
  ).toContain("a SOCKS proxy is not supported");
  expect(await used("0.50.3", { ...secure, NO_PROXY: site.host })).toEqual([2, false]);
});

test("on Windows it refuses at once, and points to WSL", async () => {
  const pretend = `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'win32'})`;
  expect(await cli(["doctor"], { env: { NODE_OPTIONS: pretend } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("in WSL"),
  });
});
