#nullable enable
using System;
using System.IO;
using System.Text;
using Instep;

namespace Sample
{
    public enum Page { Menu, Connecting, Room, Playing, Results, Replay }

    /// <summary>The whole sample but its pictures: which page is up, and the match or replay behind it.</summary>
    public sealed class Game : IDisposable
    {
        public const string GameId = "instep-unity-sample";

        private readonly string folder;
        private Match? leaving;
        private string? ticketInUse;

        /// <param name="folder">Where the ticket and the last replay are kept.</param>
        /// <param name="steam">Null where Steam is absent. The game disposes of it.</param>
        public Game(string folder, SteamLobbies? steam = null) =>
            (this.folder, Steam, IsOverSteam) = (folder, steam, steam != null);

        /// <summary>Raised when a game or a replay has a new world to build a scene for.</summary>
        public event Action<World>? WorldArrived;

        public string PlayerName { get; set; } = "Player";
        public string RulesName { get; set; } = "skirmish";
        public uint Seats { get; set; } = 2;
        public uint TickLimit { get; set; }

        /// <summary>Where a host listens; null is any address and port.</summary>
        public string? Listen { get; set; }

        public SteamLobbies? Steam { get; }

        /// <summary>Whether hosting, joining and rejoining go through Steam, and not straight over UDP.</summary>
        public bool IsOverSteam { get; set; }

        public Page Page { get; private set; }

        /// <summary>The latest error or piece of news.</summary>
        public string Notice { get; private set; } = "";

        public Match? Match { get; private set; }
        public Playback? Playback { get; private set; }
        public Commander? Commander { get; private set; }

        /// <summary>What to draw, if anything; with whose eyes; and how far between its last two ticks.</summary>
        public World? World { get; private set; }
        public uint Team { get; private set; }
        public float Fraction { get; private set; }

        public bool CanRejoin => File.Exists(TicketPath);
        public bool HasReplay => File.Exists(ReplayPath);

        private string TicketPath => OwnFile(IsOverSteam ? "steam.ticket" : "direct.ticket");
        private string ReplayPath => OwnFile("last.replay");

        public void PlayAlone() => Create(Match.Offline, Config(), people: 1);

        public void Host() => Create(Match.Host, OnlineConfig(), people: 2);

        public void Join(string invite) => Enter(OnlineConfig(), config => Match.Join(config, invite.Trim()));

        public void Rejoin() => Enter(OnlineConfig(), config => Match.Rejoin(config));

        public void WatchReplay()
        {
            Leave();
            using Replay replay = Replay.Load(ReplayPath);
            Playback = new Playback(replay, new PlaybackConfig());
            (Page, World) = (Page.Replay, Playback.World);
            WorldArrived?.Invoke(World);
        }

        /// <summary>Back to the menu, giving up any seat for good.</summary>
        public void Leave()
        {
            if (Match != null)
            {
                Match.Leave();
                ForgetTicket();
                leaving?.Dispose();
                (leaving, Match) = (Match, null);
            }
            Close();
        }

        /// <summary>Does what the player asked for, and shows the reason if it cannot be done.</summary>
        public void Attempt(Action action)
        {
            try
            {
                Notice = "";
                action();
            }
            catch (Exception error) when (error is InstepException || error is IOException || error is ArgumentException)
            {
                Notice = error.Message;
            }
        }

        public void Update(double seconds)
        {
            SayGoodbye();
            try
            {
                if (Steam?.Update() is string invite)
                    Accept(invite);
                if (Match != null)
                    UpdateMatch(Match);
                if (Playback != null)
                {
                    Playback.Update(seconds);
                    Fraction = Playback.State.Fraction;
                }
            }
            catch (InstepException error)
            {
                // The ticket stays, since the match may still be there to rejoin.
                Notice = error.Message;
                Close();
            }
        }

        /// <summary>To the others this looks like a crash, so the seat can be rejoined.</summary>
        public void Dispose()
        {
            leaving?.Dispose();
            Close();
            Steam?.Dispose();
        }

        // The editor and a build share one folder, so each player's name has files of its own.
        private string OwnFile(string name) => Path.Combine(folder, $"{Library.Hash(Encoding.UTF8.GetBytes(PlayerName)):x16}.{name}");

        private MatchConfig Config() => new MatchConfig { GameId = GameId, Name = PlayerName, RecordPath = ReplayPath };

        private MatchConfig OnlineConfig()
        {
            MatchConfig config = Config();
            config.TicketPath = TicketPath;
            if (IsOverSteam)
                (config.Transport, config.Steam, config.Name) = (Transport.Steam, Steam?.Client, null);
            return config;
        }

        private void Create(Func<MatchConfig, RoomConfig, Match> open, MatchConfig config, uint people)
        {
            using Rules rules = Rules.Builtin(RulesName);
            (config.Rules, config.Listen) = (rules, Listen);
            var setup = new Setup { Seed = (ulong)DateTime.UtcNow.Ticks, SeatCount = Seats };
            var room = new RoomConfig { Setup = setup, People = people, TickLimit = TickLimit, Listed = config.Steam != null };
            Enter(config, own => open(own, room));
        }

        private void Accept(string steamInvite)
        {
            Leave();
            IsOverSteam = true;
            Join(steamInvite);
        }

        private void ForgetTicket()
        {
            if (ticketInUse != null)
                File.Delete(ticketInUse);
        }

        private void Enter(MatchConfig config, Func<MatchConfig, Match> open)
        {
            Close();
            Match match = open(config);
            (Match, Page, ticketInUse) = (match, Page.Connecting, config.TicketPath);
            match.Events.Ended += _ => ForgetTicket();
            match.Events.Joined += _ => Notice = $"{match.EventText} joined";
            match.Events.Left += _ => Notice = $"{match.EventText} left";
            match.Events.Refused += _ => Notice = match.EventText;
            match.Events.Desync += _ => Notice = match.EventText;
            match.Events.WriteFailed += _ => Notice = match.EventText;
            match.Events.HostLost += _ => Notice = "Looking for the host";
            match.Events.HostFound += _ => Notice = "";
            match.World.Events.WorldReplaced += _ => Commander?.Deselect();
        }

        private void UpdateMatch(Match match)
        {
            match.Update();
            MatchState state = match.State;
            (Team, Fraction) = (state.Team, state.Fraction);
            Page = !state.InRoom ? Page.Connecting : match.Room.State.Phase switch
            {
                RoomPhase.Playing => state.HasWorld ? Page.Playing : Page.Connecting,
                RoomPhase.Results => Page.Results,
                _ => Page.Room,
            };
            bool hasWorld = state.HasWorld && Page != Page.Room;
            if (hasWorld && World == null)
            {
                (World, Commander) = (match.World, new Commander(match));
                WorldArrived?.Invoke(World);
            }
            else if (!hasWorld)
            {
                (World, Commander) = (null, null);
            }
            Commander?.Update();
        }

        // The others hear of a leave only if the match is updated for a moment more.
        private void SayGoodbye()
        {
            try
            {
                leaving?.UpdateOnly(1000);
                if (leaving?.State.Status != MatchStatus.Closed)
                    return;
            }
            catch (InstepException)
            {
                // It is over either way.
            }
            leaving?.Dispose();
            leaving = null;
        }

        private void Close()
        {
            Match?.Dispose();
            Playback?.Dispose();
            (Match, Playback, Commander, World, Team, Page) = (null, null, null, null, 0, Page.Menu);
        }
    }
}
