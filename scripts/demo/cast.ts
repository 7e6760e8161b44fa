// The demo team, which looks after Larder, an invented meal-planning app.
import type { AgentSettings } from '../../src/core/agent.ts';

export interface Job {
  /** `{}` stands for the week's topic, here and in the texts below. */
  title: string;
  prompt: string;
  /** Thousands of tokens that it usually takes. */
  size: number;
  result: string;
  /** The name of its deliverable, and the points that it makes. */
  file?: [name: string, ...points: string[]];
  /** The check that aweek runs afterwards. */
  verify?: string;
}

export interface Member {
  slug: string;
  description: string;
  settings: Pick<AgentSettings, 'access' | 'weeklyTokenLimit'>;
  /** What its made-up runs are booked to, and the dollars that a million tokens cost. */
  model: [name: string, usdPerMillion: number];
  goal: [objectiveId: string, text: string];
  topics: string[];
  /** By local day and time, or `any` for untimed work. */
  week: Record<string, Job>;
  routine?: Job & { when: string };
  fact: string;
}

const HAIKU: Member['model'] = ['claude-haiku-4-5', 1.6];
const SONNET: Member['model'] = ['claude-sonnet-4-5', 4.8];
const OPUS: Member['model'] = ['claude-opus-4-5', 8];

export const CAST: Member[] = [
  {
    slug: 'writer',
    description: 'Writes release notes, guides and the newsletter',
    settings: { access: 'edit', weeklyTokenLimit: 800_000 },
    model: SONNET,
    goal: ['publish', 'Publish one useful guide a week, and explain every release'],
    topics: ['batch cooking', 'shared lists', 'leftovers', 'pantry scanning', 'budget weeks', 'allergy filters'],
    week: {
      'Mon 10:00': {
        title: 'Outline the guide to {}',
        prompt: 'Outline a guide to {}, starting from the questions that customers ask.',
        size: 70,
        result: 'The outline has five sections, each answering a question from the tickets.',
        file: [
          'outline.md',
          'Open with one weeknight, start to finish',
          'Show {} in three steps',
          'End on the usual mistakes',
        ],
      },
      'Wed 11:00': {
        title: 'Draft the guide to {}',
        prompt: "Write the guide to {} from Monday's outline, in under 1,200 words.",
        size: 190,
        result: 'The draft runs to 1,080 words. Two screenshots are still to be taken.',
        file: [
          'guide.md',
          'Pick three dinners that share an ingredient',
          'Let Larder merge the list',
          'Turn on {} under Plan',
        ],
      },
      'Thu 15:00': {
        title: 'Write the newsletter',
        prompt: "Write this week's newsletter, led by the guide to {}.",
        size: 110,
        result: 'The newsletter is ready to send, with three subject lines to choose from.',
        file: [
          'newsletter.md',
          'Lead: the guide to {}',
          'Fixed: lists now sync offline',
          'Recipe of the week: white bean stew',
        ],
      },
      any: {
        title: 'Refresh the help page on {}',
        prompt: 'Check the help page on {} against the app, and fix what is out of date.',
        size: 50,
        result: 'Two steps named a menu that no longer exists. Both are fixed.',
      },
    },
    fact: 'The house style is short sentences and no exclamation marks.',
  },
  {
    slug: 'researcher',
    description: 'Follows the market and what customers say',
    settings: { access: 'read', weeklyTokenLimit: 750_000 },
    model: OPUS,
    goal: ['market', 'Know why people choose a meal planner, and why they leave one'],
    topics: ['family plans', 'grocery delivery', 'recipe import', 'annual pricing', 'nutrition labels'],
    week: {
      'Tue 10:00': {
        title: 'Compare rivals on {}',
        prompt: 'Compare how the five largest meal planners handle {}. Cite each source.',
        size: 280,
        result: 'Three of five rivals charge extra for {}. None offers it in a free trial.',
        file: [
          'comparison.md',
          'Three of five charge extra for {}',
          'Reviews praise speed above choice',
          'A trial would stand out',
        ],
      },
      'Fri 11:00': {
        title: 'Weekly brief: {}',
        prompt: 'Sum up the week on {} in one page, with one recommendation.',
        size: 170,
        result: 'The brief recommends a two-week trial of {} with new accounts.',
        file: [
          'brief.md',
          'Mentions of {} rose by a fifth',
          'Price is the second reason to leave',
          'Try it with new accounts first',
        ],
      },
    },
    fact: 'Count only reviews from the last twelve months.',
  },
  {
    slug: 'support',
    description: 'Sorts tickets and drafts the replies',
    settings: { access: 'edit', weeklyTokenLimit: 500_000 },
    model: HAIKU,
    goal: ['replies', 'Have a reply drafted for every ticket within a working day'],
    topics: ['billing', 'sync', 'sign-in', 'printing'],
    week: {
      'Wed 14:00': {
        title: 'Update the saved replies on {}',
        prompt: 'Reread the latest tickets on {} and bring the saved replies up to date.',
        size: 60,
        result: 'Four saved replies are updated, and one is new.',
        file: [
          'replies.md',
          'Say first what the customer should do',
          'Link the help page on {}',
          'Offer to follow up tomorrow',
        ],
      },
    },
    routine: {
      when: 'every weekday at 9',
      title: 'Triage new tickets',
      prompt: 'Sort the new tickets by urgency and draft a reply to each.',
      size: 45,
      result: 'Eleven tickets are sorted and have drafts. Most are about {}.',
    },
    fact: "A refund above $50 is the owner's decision.",
  },
  {
    slug: 'engineer',
    description: 'Keeps the tests green and the dependencies fresh',
    settings: { access: 'shell', weeklyTokenLimit: 2_000_000 },
    model: SONNET,
    goal: ['quality', 'Keep main releasable on any day'],
    topics: ['list merging', 'unit conversion', 'offline sync', 'recipe scaling', 'calendar export'],
    week: {
      'Mon 13:00': {
        title: 'Update dependencies',
        prompt: 'Apply minor and patch updates, and run the tests.',
        size: 210,
        result: 'Nine packages are updated and all 412 tests pass.',
        verify: 'sh test.sh',
      },
      'Tue 14:00': {
        title: 'Add tests for {}',
        prompt: 'Find the untested branches in {} and cover them.',
        size: 340,
        result: 'Fourteen new tests cover {}. One found a rounding fault, now fixed.',
        file: ['coverage.md', 'Branch coverage of {}: 61% to 94%', 'Fixed: a third of a cup was rounded to zero'],
        verify: 'sh test.sh',
      },
      'Thu 10:00': {
        title: 'Fix the oldest bug in {}',
        prompt: 'Reproduce the oldest open bug in {} with a test, then fix it.',
        size: 300,
        result: 'The bug is reproduced and fixed. It came from comparing dates as text.',
        verify: 'sh test.sh',
      },
    },
    fact: 'The sync tests need TZ=UTC.',
  },
  {
    slug: 'analyst',
    description: 'Turns the numbers into one page a week',
    settings: { access: 'read', weeklyTokenLimit: 600_000 },
    model: SONNET,
    goal: ['retention', 'Find what keeps people planning after their first month'],
    topics: ['first-week habits', 'trial conversion', 'reminders', 'shared households'],
    week: {
      'Wed 16:00': {
        title: 'Study {}',
        prompt: 'Study how {} bear on retention. Say how sure the result is.',
        size: 160,
        result: 'People who plan twice in their first week stay 1.8 times as long.',
        file: [
          'study.md',
          'Planning twice in week one is the best sign',
          'The effect of {} is small but steady',
          'This is correlation',
        ],
      },
      'Fri 14:00': {
        title: 'Weekly numbers',
        prompt: 'Report sign-ups, active households and churn against last week.',
        size: 90,
        result: 'Active households rose 3.1%. Churn is flat at 2.4%.',
        file: ['numbers.md', 'Sign-ups: 1,240, up 6%', 'Active households: 18,930, up 3.1%', 'Churn: 2.4%, flat'],
      },
    },
    routine: {
      when: 'every saturday and sunday at 12:30',
      title: 'Check weekend sign-ups',
      prompt: 'Compare sign-ups with the last four weekends, and flag anything odd.',
      size: 25,
      result: 'Sign-ups are within their usual range.',
    },
    fact: 'A household is active when it has planned a meal in the last seven days.',
  },
];

export function memberNamed(slug: string): Member {
  const member = CAST.find((each) => each.slug === slug);
  if (!member) throw new Error(`The demo has no agent "${slug}".`);
  return member;
}

/** The job as it reads in a week, given by any number. */
export function onTopic(job: Job, { topics }: Member, week: number): Job {
  return JSON.parse(JSON.stringify(job).replaceAll('{}', topics.at(week % topics.length) ?? ''));
}
