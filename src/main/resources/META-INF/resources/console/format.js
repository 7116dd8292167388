// Numbers and times as text.

export const number = value => value.toLocaleString('en');
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
export const percent = job => `${Math.floor(100 * job.progress)}%`;
export const capitalized = word => word[0].toUpperCase() + word.slice(1).toLowerCase();

/** In the browser's time zone. Swedish writes dates as ISO 8601 does. */
export const localTime = instant => new Date(instant).toLocaleString('sv');

/** Java takes a few zones that a browser does not know, such as UTC+8. The time then stays in UTC, with its Z. */
export function timeIn(timeZone, instant) {
  try {
    return new Date(instant).toLocaleString('sv', { timeZone });
  } catch {
    return instant;
  }
}

/** A message of the service's with its UTC times made local, except those within a path or a quotation. */
export function withLocalTimes(text) {
  return text.replace(/(?<=^|[\s(])\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?Z(?=$|[\s,;)]|\.(\s|$))/g, localTime);
}

export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) {
    return `${seconds.toFixed(1)} s`;
  }
  return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** How far ahead a time lies. */
export function timeLeft(instant) {
  const seconds = Math.max(0, Date.parse(instant) - Date.now()) / 1000;
  const [unit, length] = Object.entries({ day: 86_400, hour: 3600, minute: 60 }).find(([, size]) => seconds >= 2 * size) ?? ['second', 1];
  return `in ${count(Math.round(seconds / length), unit)}`;
}

/** How long a job or an attempt took, or has run so far. */
export function elapsed({ startTime, finishTime }) {
  return startTime ? duration(Math.max(0, (finishTime ? Date.parse(finishTime) : Date.now()) - Date.parse(startTime)) / 1000) : '';
}

export function bytes(amount) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(1, amount)) / 10));
  return unit === 0 ? `${amount} B` : `${(amount / 1024 ** unit).toFixed(1)} ${'KMGT'[unit - 1]}B`;
}
