namespace Hitstop
{
    /// <summary>What to draw and sound. A match has one, which each call that moves it fills again.</summary>
    public sealed class Frame
    {
        private Status status;
        private Round round;

        internal Frame() { }

        /// <summary>Where the match stands.</summary>
        public ref readonly Status Status => ref status;

        /// <summary>Where its round stands.</summary>
        public ref readonly Round Round => ref round;

        /// <summary>Everything to draw. In the fighter, the first two are those that the players control.</summary>
        public RecordList<Body> Bodies { get; } = new();

        /// <summary>The members of teams who are off the stage.</summary>
        public RecordList<Body> Bench { get; } = new();

        /// <summary>The bodies' boxes.</summary>
        public RecordList<Shape> Shapes { get; } = new();

        /// <summary>Every actor.</summary>
        public RecordList<Actor> Actors { get; } = new();

        /// <summary>What to start, stop or keep since the last frame, in order.</summary>
        public RecordList<Cue> Cues { get; } = new();

        /// <summary>What has happened since the last frame. A session reports it once it is final.</summary>
        public RecordList<GameEvent> Events { get; } = new();

        /// <summary>The machines on an online session's connection, from the host on.</summary>
        public RecordList<Member> Members { get; } = new();

        internal unsafe void Fill(in Native.Frame frame)
        {
            status = frame.Status;
            round = frame.Round;
            Bodies.Fill(frame.Bodies, frame.BodyCount);
            Bench.Fill(frame.Bench, frame.BenchCount);
            Shapes.Fill(frame.Shapes, frame.ShapeCount);
            Actors.Fill(frame.Actors, frame.ActorCount);
            Cues.Fill(frame.Cues, frame.CueCount);
            Events.Fill(frame.Events, frame.EventCount);
            Members.Fill(frame.Members, frame.MemberCount);
        }
    }
}
