import { ListChecks, Plus, Trash2 } from 'lucide-react';
import { useId, useState } from 'react';
import { literalPattern } from '../../../shared/model/api/known-issues';
import { listPlans } from '../../../shared/model/api/plans';
import { getRequirements, listVerdicts, putRequirements } from '../../../shared/model/api/readiness';
import type { RequiredPlan, Requirements } from '../../../shared/model/api/readiness';
import { Field } from '../../components/controls';
import { Form } from '../../components/form';
import { Card } from '../../components/page';
import { SettingsFrame } from '../../components/settings-frame';
import { Empty, Loaded } from '../../components/states';
import { call, useAll, useApi } from '../../lib/api';
import { useParam } from '../../lib/location';
import { useHasRole } from '../../lib/session';
import './builds.css';

type Rule = Requirements['rules'][number];

const USUAL_PLANS = ['cts', 'gts', 'vts', 'sts', 'cts-on-gsi', 'verifier'];
const NO_PLAN: RequiredPlan = { plan: '' };

export default function RequirementsPage() {
  const [product] = useParam('for');
  const requirements = useApi(getRequirements);
  const newest = useApi(listVerdicts, { query: { product, limit: 1 } }, { enabled: product !== '' });
  const plans = newest.data?.items[0]?.plans.map(({ plan }) => ({ plan, userdebug: /^sts\b/i.test(plan) }));
  const offer = product ? { product: literalPattern(product), plans: plans?.length ? plans : [NO_PLAN] } : undefined;
  return (
    <SettingsFrame>
      <Loaded query={newest.isLoading ? { ...requirements, data: undefined } : requirements}>
        {({ rules }) => (
          <Editor saved={offer && !rules.some((rule) => rule.product === offer.product) ? [...rules, offer] : rules} />
        )}
      </Loaded>
    </SettingsFrame>
  );
}

/** Replaces the item at `at`, or removes it. */
const changed = <Item,>(items: Item[], at: number, item?: Item) =>
  item ? items.with(at, item) : items.toSpliced(at, 1);

function Editor({ saved }: { saved: Rule[] }) {
  const [rules, setRules] = useState(saved);
  const mayEdit = useHasRole('administrator');
  const listId = useId();
  const known = useAll(listPlans).data?.map(({ name }) => name) ?? [];
  const send = () => call(putRequirements, { body: { rules } });
  return (
    <Form
      verb={mayEdit ? 'Save' : undefined}
      send={send}
      doneText="The requirements are saved."
      className="stack requirements"
    >
      <p className="muted">
        A build needs the plans of every rule that matches its product. Where none matches, it needs the plans that the
        product's recent builds ran.{!mayEdit && ' Only an administrator can change these.'}
      </p>
      <datalist id={listId}>
        {[...new Set([...known, ...USUAL_PLANS])].map((plan) => (
          <option key={plan} value={plan} />
        ))}
      </datalist>
      <fieldset className="stack" disabled={!mayEdit}>
        {rules.length === 0 && (
          <Card>
            <Empty icon={ListChecks} title="No requirements are set" />
          </Card>
        )}
        {rules.map((rule, at) => (
          <RuleCard key={at} rule={rule} listId={listId} onChange={(next) => setRules(changed(rules, at, next))} />
        ))}
        <AddButton label="Add a rule" onClick={() => setRules([...rules, { product: '', plans: [NO_PLAN] }])} />
      </fieldset>
    </Form>
  );
}

function RuleCard({ rule, listId, onChange }: { rule: Rule; listId: string; onChange(rule?: Rule): void }) {
  const { plans } = rule;
  const setPlan = (at: number, plan?: RequiredPlan) => onChange({ ...rule, plans: changed(plans, at, plan) });
  return (
    <Card>
      <div className="stack">
        <div className="requirement">
          <Field label="Products">
            <input
              required
              placeholder="A name, or a pattern with *"
              value={rule.product}
              onChange={({ target }) => onChange({ ...rule, product: target.value })}
            />
          </Field>
          <Field label="Brand">
            <input
              placeholder="Any"
              value={rule.brand ?? ''}
              onChange={({ target }) => onChange({ ...rule, brand: target.value || undefined })}
            />
          </Field>
          <RemoveButton label="Remove the rule" onClick={() => onChange()} />
        </div>
        <div className="required-plans">
          <div className="requirement requirement-labels" aria-hidden>
            <span>Plans</span>
            <span>Oldest suite version that counts</span>
          </div>
          {plans.map((plan, at) => (
            <div key={at} className="requirement">
              <input
                required
                aria-label="Plan"
                placeholder="Such as cts"
                list={listId}
                value={plan.plan}
                onChange={({ target }) => setPlan(at, { ...plan, plan: target.value })}
              />
              <input
                aria-label="Oldest suite version"
                placeholder="Any"
                pattern=".*\d.*"
                title="A version such as 14_r3"
                value={plan.minVersion ?? ''}
                onChange={({ target }) => setPlan(at, { ...plan, minVersion: target.value || undefined })}
              />
              <label className="row">
                <input
                  type="checkbox"
                  checked={plan.userdebug ?? false}
                  onChange={({ target }) => setPlan(at, { ...plan, userdebug: target.checked })}
                />
                The userdebug twin counts
              </label>
              {plans.length > 1 && <RemoveButton label={`Remove the plan ${plan.plan}`} onClick={() => setPlan(at)} />}
            </div>
          ))}
        </div>
        <AddButton label="Add a plan" onClick={() => onChange({ ...rule, plans: [...plans, NO_PLAN] })} />
      </div>
    </Card>
  );
}

interface ButtonProps {
  label: string;
  onClick(): void;
}

function AddButton({ label, onClick }: ButtonProps) {
  return (
    <button type="button" className="button" onClick={onClick}>
      <Plus />
      {label}
    </button>
  );
}

function RemoveButton({ label, onClick }: ButtonProps) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Trash2 />
    </button>
  );
}
