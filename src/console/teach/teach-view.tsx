import type { ReactNode } from "react";
import { type Lesson, useLesson } from "./lesson.ts";
import { NewLesson } from "./new-lesson.tsx";
import { Showing } from "./showing.tsx";
import { Mended, Taught } from "./taught.tsx";

export function TeachView(): ReactNode {
  const [lesson, setLesson] = useLesson();
  if (!lesson) return <NewLesson onStart={setLesson} />;
  const props = {
    lesson,
    onChange: (change: Partial<Lesson>) => setLesson((now) => now && { ...now, ...change }),
    onEnd: () => setLesson(undefined),
  };
  const { taught, stopped } = lesson;
  if (!taught) return <Showing {...props} />;
  return stopped ? <Mended {...props} {...taught} {...stopped} /> : <Taught {...props} {...taught} />;
}
