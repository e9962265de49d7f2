// Calls to the server.

export const token = new URLSearchParams(location.search).get("token");

// `refused` on the error says that trying again cannot help.
export async function call(name, query = {}, body = undefined) {
  let response, answer;
  try {
    response = await fetch(`api/${name}?${new URLSearchParams({ ...query, token })}`, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(20_000),
    });
    answer = await response.json();
  } catch (cause) {
    const message = response
      ? "The server failed: see its terminal."
      : "The server does not answer. Is `wordvec-grade review` running?";
    throw new Error(message, { cause });
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error), { refused: response.status === 400 });
}
