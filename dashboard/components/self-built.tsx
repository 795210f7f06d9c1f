import { putSelfBuilt } from '../../shared/model/api/self-built';
import { useAction } from '../lib/api';
import { ActionError } from './states';

export function SelfBuiltButton({ counted }: { counted: boolean }) {
  const choose = useAction(putSelfBuilt);
  return (
    <>
      <button
        className={counted ? 'button' : 'button primary'}
        disabled={choose.isPending}
        onClick={() => choose.mutate({ body: { counted: !counted } })}
      >
        {counted ? 'Stop counting them' : 'Count self-built images'}
      </button>
      <ActionError error={choose.error} />
    </>
  );
}
