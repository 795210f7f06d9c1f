import { Schedule } from '../schedule';
import { endpoint } from './endpoint';

export const getSchedule = endpoint({
  method: 'get',
  path: '/api/v1/schedule',
  summary: "Get the lab's time zone, and the hour of its daily digest and weekly report",
  role: 'viewer',
  response: Schedule,
});

export const putSchedule = endpoint({
  method: 'put',
  path: '/api/v1/schedule',
  summary: "Set the lab's time zone, and the hour of its daily digest and weekly report",
  role: 'administrator',
  body: Schedule,
});
