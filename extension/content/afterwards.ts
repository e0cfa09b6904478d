// Work that an answer need not wait for, and that still has to be done before the page runs again.

const jobs: (() => void)[] = [];

export function afterAnswer(job: () => void): void {
  jobs.push(job);
}

export function finishAfterAnswer(): void {
  for (const job of jobs.splice(0)) job();
}
