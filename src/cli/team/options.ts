import { Option } from '@commander-js/extra-typings';
import { ACCESS_LEVELS } from '../choices.ts';
import { choice } from '../define.ts';

export const accessOption = () => choice('--access <level>', 'what it may do unattended', ACCESS_LEVELS);
export const budgetOption = () => new Option('--budget <tokens>', 'tokens a week, such as 500k or 2M; 0 is no limit');
