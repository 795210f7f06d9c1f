import { Compute, IdTokenClient } from 'google-auth-library';
import { messageOf, Problem } from '../../model/errors';

/** Posts to a function that is behind IAM, as this function's own account, and answers with its JSON. */
export async function invokeFunction<Answer>(functionUrl: string, path: string, data?: object): Promise<Answer> {
  const client = new IdTokenClient({ targetAudience: functionUrl, idTokenProvider: new Compute() });
  try {
    return (await client.request<Answer>({ method: 'POST', url: functionUrl + path, data })).data;
  } catch (error) {
    // The error itself holds the token, so only its text goes on.
    const { status } = error as { status?: number };
    const cause = status ? `answered with status ${status}; its log has the cause` : `failed: ${messageOf(error)}`;
    throw new Problem(502, `The function at ${functionUrl} ${cause}.`);
  }
}
