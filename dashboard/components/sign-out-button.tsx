import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import { signOut } from '../../shared/model/api/access';
import { call } from '../lib/api';
import { pagePaths } from '../lib/paths';
import { ActionError } from './states';

export function SignOutButton() {
  const leave = useMutation({ mutationFn: () => call(signOut), onSuccess: () => location.assign(pagePaths.home()) });
  return (
    <>
      <ActionError error={leave.error} />
      <button className="button" onClick={() => leave.mutate()}>
        <LogOut />
        Sign out
      </button>
    </>
  );
}
