/**
 * How often any of the characters in `marks` occurs, counted only until that passes `limit`. It bounds the values of a
 * text before they are made: a parser that passes the memory limit, even a thread's, can end the whole process.
 */
export function countMarks(text: string, marks: string, limit: number): number {
  let count = 0;
  for (const mark of marks)
    for (let at = text.indexOf(mark); at >= 0 && count <= limit; at = text.indexOf(mark, at + 1)) count++;
  return count;
}
