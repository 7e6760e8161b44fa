import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Empty } from '../ui/states.tsx';

interface Props {
  connected: boolean;
  /** Going somewhere else clears the failure. */
  place: string;
  children: ReactNode;
}

/** Catches a page whose code could not be fetched. A browser remembers a failed import, so only a reload fixes it. */
export class Boundary extends Component<Props, { failure?: string }> {
  state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  componentDidUpdate(before: Props, { failure }: { failure?: string }): void {
    if (failure === undefined) return;
    if (this.props.connected && !before.connected) location.reload();
    else if (this.props.place !== before.place) this.setState({ failure: undefined });
  }

  render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <Empty title="This page could not be shown">
        {this.state.failure}{' '}
        <button type="button" className="link" onClick={() => location.reload()}>
          Reload
        </button>
      </Empty>
    );
  }
}
