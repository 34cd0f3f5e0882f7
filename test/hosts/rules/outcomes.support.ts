export const FOLDERS = { home: "/home/a", project: "/home/a/shop" };
