import { Role } from '../../../shared/model/caller';
import { Badge } from '../../components/badges';
import { Field } from '../../components/controls';

const ROLE_LABELS: Record<Role, string> = {
  viewer: 'Viewer: reads results',
  triager: 'Triager: also manages known issues',
  uploader: 'Uploader: also uploads',
  administrator: 'Administrator: may do everything',
};

export function RoleField({ initial }: { initial: Role }) {
  return (
    <Field label="Role">
      <select name="role" defaultValue={initial}>
        {Role.options.map((role) => (
          <option key={role} value={role}>
            {ROLE_LABELS[role]}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function RoleBadge({ role = 'none' }: { role?: Role | 'none' }) {
  if (role === 'none') return <Badge tone="warn">no access</Badge>;
  return <Badge tone={role === 'administrator' ? 'info' : 'neutral'}>{role}</Badge>;
}
