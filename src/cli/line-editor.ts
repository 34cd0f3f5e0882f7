import { createInterface, type Interface, type Key } from "node:readline";

const PASTE_MARKS = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

export interface EditorOptions {
  /** More lines are needed: a quote, heredoc or loop is open. */
  isIncomplete(text: string): boolean;
  /** This line, on its own, ends the prompt. */
  isLast(line: string): boolean;
  /** `abandoned` turns true on Ctrl-C. Entries are handled one at a time, and this must not reject. */
  handle(text: string, abandoned: () => boolean): Promise<void>;
}

/** Reads whole commands from the terminal, with editing and history, until Ctrl-D on an empty line. */
export function readEntries({ isIncomplete, isLast, handle }: EditorOptions): Promise<void> {
  const { stdin, stdout } = process;
  const output = stdout.isTTY ? stdout : process.stderr;
  let history: string[] = [];
  let lines: string[] = [];
  let editor: Interface;
  let pasting = false;
  let closed = false;
  let interrupts = 0;
  let busy = 0;
  let queue = Promise.resolve();

  const showPrompt = (): void => {
    editor.setPrompt(lines.length > 0 ? "...> " : "rtk> ");
    if (busy === 0 && !closed) editor.prompt(true);
  };
  const submit = (): void => {
    const [text, began] = [lines.splice(0).join("\n"), interrupts];
    busy++;
    queue = queue.then(async () => {
      if (began === interrupts) await handle(text, () => began !== interrupts);
      busy--;
      showPrompt();
    });
  };
  // It runs after all the lines that arrived together, so a paste is whole even on a terminal that does not mark it.
  let settling: NodeJS.Immediate | undefined;
  const settle = (): void => {
    settling = undefined;
    if (lines.length > 0 && !pasting && editor.line === "" && !isIncomplete(lines.join("\n"))) submit();
    showPrompt();
  };
  const onLine = (line: string): void => {
    if (!closed && lines.length === 0 && !pasting && isLast(line)) editor.close();
    if (closed) return;
    lines.push(line);
    if (lines.length === 1 && !pasting && /^:[a-z]/.test(line)) submit();
    if (pasting) showPrompt();
    else settling ??= setImmediate(settle);
  };
  const onKey = (_: unknown, key: Key | undefined): void => {
    if (key?.name === "paste-start" || key?.name === "paste-end") pasting = key.name === "paste-start";
  };
  const onInterrupt = (): void => {
    interrupts++;
    [lines, pasting] = [[], false];
    editor.write(null, { ctrl: true, name: "e" });
    output.write("^C\n");
    editor.write(null, { ctrl: true, name: "u" });
    showPrompt();
  };

  return new Promise((resolve) => {
    const restore = (): boolean => output.write(PASTE_MARKS.off);
    const open = (): void => {
      editor = createInterface({ input: stdin, output, terminal: true, history, historySize: 1000 })
        .on("line", onLine)
        .on("SIGINT", onInterrupt)
        .on("history", (entries) => {
          history = entries;
        })
        .on("close", () => {
          output.write("\n");
          // As in a shell, Ctrl-D in the middle of a command ends the command and not the prompt.
          const goesOn = lines.length > 0 && !stdin.readableEnded && !settling;
          if (lines.length > 0) submit();
          if (goesOn) return open();
          closed = true;
          stdin.off("keypress", onKey);
          resolve(queue);
        });
      // Node turns `isCompletionEnabled` off during a paste, and then appends the text instead of inserting it at the
      // cursor.
      Object.defineProperty(editor, "isCompletionEnabled", {
        get: () => editor.cursor < editor.line.length,
        set: () => {},
      });
      showPrompt();
    };
    process.once("exit", restore);
    output.write(PASTE_MARKS.on);
    stdin.on("keypress", onKey);
    open();
  });
}
