import { Select } from '../components/controls';
import { PROJECT } from '../lib/paths';
import { useProjects } from '../lib/session';

export function ProjectSwitch() {
  const projects = useProjects();
  if (projects.length < 2 || !projects.some(({ name }) => name === PROJECT)) return null;
  // A page is loaded, so that nothing that was read in this project stays.
  const open = (chosen: string) => location.assign(`${projects.find(({ name }) => name === chosen)!.path}/`);
  return (
    <div className="project-switch">
      <Select
        label="Project"
        value={PROJECT}
        options={projects.map(({ name }) => ({ value: name, label: name }))}
        onChange={open}
      />
    </div>
  );
}
