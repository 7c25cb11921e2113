// ISO days, months and years as people write them, in no time zone.

function writtenDate(first, last = first) {
  if (!first) return "";
  const [, month, day] = first.split("-");
  if (!month) return first;
  return (day ? DAY_FORMAT : MONTH_FORMAT).formatRange(new Date(first), new Date(last));
}

const dateFormat = (fields) =>
  new Intl.DateTimeFormat("en-GB", { year: "numeric", month: "short", timeZone: "UTC", ...fields });
const DAY_FORMAT = dateFormat({ day: "numeric" });
const MONTH_FORMAT = dateFormat({});

/** A comparison for `sort`. `direction` is 1 for the earliest first. The undated come last. */
function byDate(dateOf, direction) {
  return (a, b) => {
    const [one, other] = [dateOf(a), dateOf(b)];
    if (!one || !other) return Boolean(other) - Boolean(one);
    return direction * ((one > other) - (one < other));
  };
}
